(** Generated from the Python statements; do not edit. To regenerate: python scripts/update_docs.py

    Theorems.v proves each of these. *)

Require Import Definitions.

(* f_n has derivatives of all orders, everywhere. *)
Definition smoothness : Prop := forall (n k : nat) (x : R), ex_derive_n (f n) k x.

(* The bound of `taylorcert order --on A B`. The engine has no words for "all logits in a range". *)
Definition plain_error : Prop :=
  forall (K : nat) (xs : nat -> R) (n : nat) (a b : R) (i : nat),
  Nat.Even n -> (1 <= i <= K)%nat -> (forall k, (1 <= k <= K)%nat -> a <= xs k <= b) ->
  Rabs (p K xs n i / p_exact K xs i - 1) <= (exp (- a) * f n a) / (exp (- b) * f n b) - 1.

Definition meanings : Prop :=
  (* for even n ≥ 2: f_n(x) ≥ f_n(x_n∗) *)
  (forall (n : nat) (x : R),
   Nat.Even n -> (2 <= n)%nat ->
   f n x >= f n (x_star n)) /\
  (* for odd n ≥ 1: f_n(r_n) = 0 *)
  (forall (n : nat),
   Nat.Odd n ->
   f n (root n) = 0).

Definition definitions : Prop :=
  (* f_0(x) = 1 *)
  (forall (x : R),
   f 0 x = 1) /\
  (* for n ≥ 1: f_n(x) = f_{n−1}(x) + x^n/n! *)
  (forall (n : nat) (x : R),
   (1 <= n)%nat ->
   f n x = x ^ n / INR (fact n) + f (n - 1) x) /\
  (* for even n ≥ 2: f̃_n(x) = f_n(max(x, x_n∗)) *)
  (forall (n : nat) (x : R),
   Nat.Even n -> (2 <= n)%nat ->
   clamped n x = f n (Rmax x (x_star n))) /\
  (* for n ≥ 0: if Σ_k f_n(x_k) ≠ 0 then p_i = f_n(x_i)/(Σ_k f_n(x_k)) *)
  (forall (n : nat) (K : nat) (xs : nat -> R) (i : nat),
   (1 <= K)%nat -> (1 <= i <= K)%nat ->
   total K (fun k => f n (xs k)) <> 0 ->
   p K xs n i = f n (xs i) / total K (fun k => f n (xs k))) /\
  (* for even n ≥ 2: if Σ_k f̃_n(x_k) ≠ 0 then p̃_i = f̃_n(x_i)/(Σ_k f̃_n(x_k)) *)
  (forall (n : nat) (K : nat) (xs : nat -> R) (i : nat),
   Nat.Even n -> (2 <= n)%nat -> (1 <= K)%nat -> (1 <= i <= K)%nat ->
   total K (fun k => clamped n (xs k)) <> 0 ->
   p_clamped K xs n i = clamped n (xs i) / total K (fun k => clamped n (xs k))) /\
  (* x_i ≤ x_max *)
  (forall (K : nat) (xs : nat -> R) (i : nat),
   (1 <= K)%nat -> (1 <= i <= K)%nat ->
   xs i <= xs (top K xs)) /\
  (* if Σ_k e^(x_k) ≠ 0 then q_i = e^(x_i)/(Σ_k e^(x_k)) *)
  (forall (K : nat) (xs : nat -> R) (i : nat),
   (1 <= K)%nat -> (1 <= i <= K)%nat ->
   total K (fun k => exp (xs k)) <> 0 ->
   p_exact K xs i = exp (xs i) / total K (fun k => exp (xs k))) /\
  (* for even n ≥ 2: if Σ_k f̃_n(x_k + c − x_max) ≠ 0 then p̂_i(c) = f̃_n(x_i + c − x_max)/(Σ_k f̃_n(x_k + c − x_max)) *)
  (forall (n : nat) (K : nat) (xs : nat -> R) (i : nat) (c : R),
   Nat.Even n -> (2 <= n)%nat -> (1 <= K)%nat -> (1 <= i <= K)%nat ->
   total K (fun k => clamped n (c + xs k - xs (top K xs))) <> 0 ->
   p_anchored K xs n c i = clamped n (c + xs i - xs (top K xs)) / total K (fun k => clamped n (c + xs k - xs (top K xs)))) /\
  (* for even n ≥ 2: (c_n)^n = (K − 1)·(x_n∗)^n *)
  (forall (n : nat) (K : nat) (xs : nat -> R),
   Nat.Even n -> (2 <= n)%nat -> (1 <= K)%nat ->
   peak K n ^ n = (INR K - 1) * x_star n ^ n) /\
  (* for even n ≥ 2: c_n ≥ 0 *)
  (forall (n : nat) (K : nat) (xs : nat -> R),
   Nat.Even n -> (2 <= n)%nat -> (1 <= K)%nat ->
   peak K n >= 0) /\
  (* x_i + t ≤ max_k(x_k + t) *)
  (forall (K : nat) (xs : nat -> R) (i : nat) (t : R),
   (1 <= K)%nat -> (1 <= i <= K)%nat ->
   t + xs i <= shifted_max K xs t) /\
  (* if x_max + t ≤ s then max_k(x_k + t) ≤ s *)
  (forall (K : nat) (xs : nat -> R) (t s : R),
   (1 <= K)%nat ->
   t + xs (top K xs) <= s ->
   shifted_max K xs t <= s).

Definition derivative : Prop :=
  (* for n ≥ 1: f_n′(x) = f_{n−1}(x) *)
  (forall (n : nat) (x : R),
   (1 <= n)%nat ->
   Derive (f n) x = f (n - 1) x).

Definition critical_point : Prop :=
  (* for n ≥ 0: f_n(x) − f_n′(x) = x^n/n! *)
  (forall (n : nat) (x : R),
   f n x - Derive (f n) x = x ^ n / INR (fact n)) /\
  (* for n ≥ 0: if f_n′(x) = 0 then f_n(x) = x^n/n! *)
  (forall (n : nat) (x : R),
   Derive (f n) x = 0 ->
   f n x = x ^ n / INR (fact n)).

Definition positivity : Prop :=
  (* for even n ≥ 0: f_n(x) > 0 *)
  (forall (n : nat) (x : R),
   Nat.Even n ->
   f n x > 0).

Definition unique_minimum : Prop :=
  (* for even n ≥ 2: f_n′(x_n∗) = 0 *)
  (forall (n : nat),
   Nat.Even n -> (2 <= n)%nat ->
   Derive (f n) (x_star n) = 0) /\
  (* for even n ≥ 2: if x < x_n∗ then f_n′(x) < 0 *)
  (forall (n : nat) (x : R),
   Nat.Even n -> (2 <= n)%nat ->
   x < x_star n ->
   Derive (f n) x < 0) /\
  (* for even n ≥ 2: if x > x_n∗ then f_n′(x) > 0 *)
  (forall (n : nat) (x : R),
   Nat.Even n -> (2 <= n)%nat ->
   x > x_star n ->
   Derive (f n) x > 0) /\
  (* for even n ≥ 2: if x ≠ x_n∗ then f_n(x) > f_n(x_n∗) *)
  (forall (n : nat) (x : R),
   Nat.Even n -> (2 <= n)%nat ->
   x <> x_star n ->
   f n x > f n (x_star n)).

Definition odd_root : Prop :=
  (* for odd n ≥ 1: f_n(r_n) = 0 *)
  (forall (n : nat),
   Nat.Odd n ->
   f n (root n) = 0) /\
  (* for odd n ≥ 1: if x < r_n then f_n(x) < 0 *)
  (forall (n : nat) (x : R),
   Nat.Odd n ->
   x < root n ->
   f n x < 0) /\
  (* for odd n ≥ 1: if x > r_n then f_n(x) > 0 *)
  (forall (n : nat) (x : R),
   Nat.Odd n ->
   x > root n ->
   f n x > 0) /\
  (* for odd n ≥ 1: if x_i < r_n and Σ_k f_n(x_k) > 0 then p_i < 0 *)
  (forall (n : nat) (K : nat) (xs : nat -> R) (i : nat),
   Nat.Odd n -> (1 <= K)%nat -> (1 <= i <= K)%nat ->
   xs i < root n ->
   total K (fun k => f n (xs k)) > 0 ->
   p K xs n i < 0).

Definition minimiser_bounds : Prop :=
  (* for even n ≥ 2: x_n∗ > −n *)
  (forall (n : nat),
   Nat.Even n -> (2 <= n)%nat ->
   x_star n > - INR n) /\
  (* for even n ≥ 2: x_n∗ ≤ −1 *)
  (forall (n : nat),
   Nat.Even n -> (2 <= n)%nat ->
   x_star n <= -1) /\
  (* for even n ≥ 2: x_{n+2}∗ < x_n∗ *)
  (forall (n : nat),
   Nat.Even n -> (2 <= n)%nat ->
   x_star (n + 2) < x_star n).

Definition remainder : Prop :=
  (* for n ≥ 0: d(f_n(x)·e^(−x))/dx = −x^n·e^(−x)/n! *)
  (forall (n : nat) (x : R),
   is_derive (fun x => f n x * exp (- x)) x (- x ^ n * exp (- x) / INR (fact n))) /\
  (* for even n ≥ 0: if x < 0 then f_n(x) > e^x *)
  (forall (n : nat) (x : R),
   Nat.Even n ->
   x < 0 ->
   f n x > exp x) /\
  (* for even n ≥ 0: if x > 0 then f_n(x) < e^x *)
  (forall (n : nat) (x : R),
   Nat.Even n ->
   x > 0 ->
   f n x < exp x).

Definition monotone_clamp : Prop :=
  (* for even n ≥ 2: f̃_n(x) > 0 *)
  (forall (n : nat) (x : R),
   Nat.Even n -> (2 <= n)%nat ->
   clamped n x > 0) /\
  (* for even n ≥ 2: if x ≤ t then f̃_n(x) ≤ f̃_n(t) *)
  (forall (n : nat) (x t : R),
   Nat.Even n -> (2 <= n)%nat ->
   x <= t ->
   clamped n x <= clamped n t) /\
  (* for even n ≥ 2: f̃_n(x) is C¹ in x *)
  (forall (n : nat) (x : R),
   Nat.Even n -> (2 <= n)%nat ->
   is_C1 (fun x => clamped n x)).

Definition distribution : Prop :=
  (* for even n ≥ 2: p_i > 0 *)
  (forall (n : nat) (K : nat) (xs : nat -> R) (i : nat),
   Nat.Even n -> (2 <= n)%nat -> (1 <= K)%nat -> (1 <= i <= K)%nat ->
   p K xs n i > 0) /\
  (* for even n ≥ 2: Σ_k p_k = 1 *)
  (forall (n : nat) (K : nat) (xs : nat -> R),
   Nat.Even n -> (2 <= n)%nat -> (1 <= K)%nat ->
   total K (fun k => p K xs n k) = 1) /\
  (* for even n ≥ 2: p̃_i > 0 *)
  (forall (n : nat) (K : nat) (xs : nat -> R) (i : nat),
   Nat.Even n -> (2 <= n)%nat -> (1 <= K)%nat -> (1 <= i <= K)%nat ->
   p_clamped K xs n i > 0) /\
  (* for even n ≥ 2: Σ_k p̃_k = 1 *)
  (forall (n : nat) (K : nat) (xs : nat -> R),
   Nat.Even n -> (2 <= n)%nat -> (1 <= K)%nat ->
   total K (fun k => p_clamped K xs n k) = 1) /\
  (* for even n ≥ 2: if x_i ≤ x_j then p̃_i ≤ p̃_j *)
  (forall (n : nat) (K : nat) (xs : nat -> R) (i j : nat),
   Nat.Even n -> (2 <= n)%nat -> (1 <= K)%nat -> (1 <= i <= K)%nat -> (1 <= j <= K)%nat ->
   xs i <= xs j ->
   p_clamped K xs n i <= p_clamped K xs n j).

Definition gradient : Prop :=
  (* for even n ≥ 2: ∂(−log(p_y))/∂x_j = f_{n−1}(x_j)/(Σ_k f_n(x_k)) − f_{n−1}(x_y)·[j = y]/f_n(x_y) *)
  (forall (n : nat) (K : nat) (xs : nat -> R) (j y : nat),
   Nat.Even n -> (2 <= n)%nat -> (1 <= K)%nat -> (1 <= j <= K)%nat -> (1 <= y <= K)%nat ->
   is_derive (fun h => - ln (p K (with_logit xs j h) n y)) (xs j) (f (n - 1) (xs j) / total K (fun k => f n (xs k)) - f (n - 1) (xs y) * same j y / f n (xs y)) /\
   0 < p K xs n y /\
   total K (fun k => f n (xs k)) <> 0 /\
   f n (xs y) <> 0).

Definition softmax_shift : Prop :=
  (* e^(x_i − c)/(Σ_k e^(x_k − c)) = e^(x_i)/(Σ_k e^(x_k)) *)
  (forall (K : nat) (xs : nat -> R) (i : nat) (c : R),
   (1 <= K)%nat -> (1 <= i <= K)%nat ->
   exp (xs i - c) / total K (fun k => exp (xs k - c)) = exp (xs i) / total K (fun k => exp (xs k)) /\
   total K (fun k => exp (xs k - c)) <> 0 /\
   total K (fun k => exp (xs k)) <> 0) /\
  (* e^(x_i − x_max) > 0 *)
  (forall (K : nat) (xs : nat -> R) (i : nat),
   (1 <= K)%nat -> (1 <= i <= K)%nat ->
   exp (xs i - xs (top K xs)) > 0) /\
  (* e^(x_i − x_max) ≤ 1 *)
  (forall (K : nat) (xs : nat -> R) (i : nat),
   (1 <= K)%nat -> (1 <= i <= K)%nat ->
   exp (xs i - xs (top K xs)) <= 1) /\
  (* Σ_k e^(x_k − x_max) ≥ 1 *)
  (forall (K : nat) (xs : nat -> R),
   (1 <= K)%nat ->
   total K (fun k => exp (xs k - xs (top K xs))) >= 1) /\
  (* Σ_k e^(x_k − x_max) ≤ K *)
  (forall (K : nat) (xs : nat -> R),
   (1 <= K)%nat ->
   total K (fun k => exp (xs k - xs (top K xs))) <= INR K).

Definition taylor_no_shift : Prop :=
  (* taylor_softmax_2([5, 1, 0]) = [37, 5, 2]/44 *)
  (softmax_of 2 [5; 1; 0] 0 = [37 / 44; 5 / 44; 1 / 22]) /\
  (* taylor_softmax_2([5, 1, 0] − 5) = [2, 10, 17]/29 *)
  (softmax_of 2 [5; 1; 0] 5 = [2 / 29; 10 / 29; 17 / 29]) /\
  (* for even n ≥ 2: f_n(x_n∗)/(f_n(x_n∗ + 1) + f_n(x_n∗)) < f_n(x_n∗ − 1)/(f_n(x_n∗ − 1) + f_n(x_n∗)) *)
  (forall (n : nat),
   Nat.Even n -> (2 <= n)%nat ->
   f n (x_star n) / (f n (x_star n + 1) + f n (x_star n)) < f n (x_star n - 1) / (f n (x_star n - 1) + f n (x_star n)) /\
   f n (x_star n + 1) + f n (x_star n) <> 0 /\
   f n (x_star n - 1) + f n (x_star n) <> 0).

Definition convexity : Prop :=
  (* for even n ≥ 2: f_n″(x) > 0 *)
  (forall (n : nat) (x : R),
   Nat.Even n -> (2 <= n)%nat ->
   Derive_n (f n) 2 x > 0).

Definition truncation_error : Prop :=
  (* for n ≥ 0: |f_n(x) − e^x| ≤ e^|x|·|x|^(n + 1)/(n + 1)! *)
  (forall (n : nat) (x : R),
   Rabs (f n x - exp x) <= exp (Rabs x) * Rabs x ^ (n + 1) / INR (fact (n + 1))).

Definition anchored_error : Prop :=
  (* for even n ≥ 2: f̃_n(x_i + c + t − max_k(x_k + t))/(Σ_k f̃_n(x_k + c + t − max_k(x_k + t))) = p̂_i(c) *)
  (forall (n : nat) (K : nat) (xs : nat -> R) (i : nat) (t c : R),
   Nat.Even n -> (2 <= n)%nat -> (1 <= K)%nat -> (1 <= i <= K)%nat ->
   clamped n (c + t + xs i - shifted_max K xs t) / total K (fun k => clamped n (c + t + xs k - shifted_max K xs t)) = p_anchored K xs n c i /\
   total K (fun k => clamped n (c + t + xs k - shifted_max K xs t)) <> 0) /\
  (* for even n ≥ 2: if x_i ≤ x_j then p̂_i(c) ≤ p̂_j(c) *)
  (forall (n : nat) (K : nat) (xs : nat -> R) (i j : nat) (c : R),
   Nat.Even n -> (2 <= n)%nat -> (1 <= K)%nat -> (1 <= i <= K)%nat -> (1 <= j <= K)%nat ->
   xs i <= xs j ->
   p_anchored K xs n c i <= p_anchored K xs n c j) /\
  (* for even n ≥ 2: if x_i < x_j and x_j + c − x_max > x_n∗ then p̂_i(c) < p̂_j(c) *)
  (forall (n : nat) (K : nat) (xs : nat -> R) (i j : nat) (c : R),
   Nat.Even n -> (2 <= n)%nat -> (1 <= K)%nat -> (1 <= i <= K)%nat -> (1 <= j <= K)%nat ->
   xs i < xs j ->
   c + xs j - xs (top K xs) > x_star n ->
   p_anchored K xs n c i < p_anchored K xs n c j) /\
  (* for even n ≥ 2: if c ≥ 0 then (Σ_k |p̂_k(c) − q_k|)/2 ≤ (K − 1)·f_n(x_n∗)·e^(−c) + 1 − f_n(c)·e^(−c) *)
  (forall (n : nat) (K : nat) (xs : nat -> R) (c : R),
   Nat.Even n -> (2 <= n)%nat -> (1 <= K)%nat ->
   c >= 0 ->
   total K (fun k => Rabs (p_anchored K xs n c k - p_exact K xs k)) / 2 <= (INR K - 1) * f n (x_star n) * exp (- c) + 1 - f n c * exp (- c)) /\
  (* for even n ≥ 2: (Σ_k |p̂_k(c_n) − q_k|)/2 ≤ 1 − f_{n−1}(c_n)·e^(−c_n) *)
  (forall (n : nat) (K : nat) (xs : nat -> R),
   Nat.Even n -> (2 <= n)%nat -> (1 <= K)%nat ->
   total K (fun k => Rabs (p_anchored K xs n (peak K n) k - p_exact K xs k)) / 2 <= 1 - f (n - 1) (peak K n) * exp (- peak K n)) /\
  (* for even n ≥ 2: 1 − f_{n+1}(c_{n+2})·e^(−c_{n+2}) ≤ 1 − f_{n−1}(c_n)·e^(−c_n) *)
  (forall (n : nat) (K : nat) (xs : nat -> R),
   Nat.Even n -> (2 <= n)%nat -> (1 <= K)%nat ->
   1 - f (n + 1) (peak K (n + 2)) * exp (- peak K (n + 2)) <= 1 - f (n - 1) (peak K n) * exp (- peak K n)).
