"""Choosing an order: certified error bounds, and the least order that meets a tolerance."""
