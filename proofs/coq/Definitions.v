(** What the words in Statements.v mean. A reader need trust only these two files. *)

From Coq Require Export Reals Lra Lia Psatz List.
From Coquelicot Require Export Coquelicot.
Export ListNotations.
#[global] Open Scope R_scope.

(** * The polynomial *)

Definition term (k : nat) (x : R) : R := x ^ k / INR (fact k).
Definition f (n : nat) (x : R) : R := sum_f_R0 (fun k => term k x) n.

(** [iota P] is the one real number that satisfies [P]. Coquelicot builds it as a limit, so it needs
    no axiom of choice. Nothing can be proved of it until just one such number is shown to exist. *)
Definition x_star (n : nat) : R := iota (fun x : R => forall t, f n x <= f n t).
Definition root (n : nat) : R := iota (fun x : R => f n x = 0).

Definition clamped (n : nat) (x : R) : R := f n (Rmax x (x_star n)).

Definition is_C1 (g : R -> R) : Prop := forall x, ex_derive g x /\ continuous (Derive g) x.

(** * A row of logits

    The classes are 1, ..., K, and [xs k] is the logit of class k. *)

Fixpoint total (K : nat) (g : nat -> R) : R :=
  match K with
  | O => 0
  | S before => total before g + g K
  end.

(** The first class with the largest logit. *)
Fixpoint top (K : nat) (xs : nat -> R) : nat :=
  match K with
  | O => 1
  | S before => if Rle_dec (xs K) (xs (top before xs)) then top before xs else K
  end.

Definition same (i j : nat) : R := if Nat.eq_dec i j then 1 else 0.

(** The row with [h] for the logit of class j. A partial derivative is a derivative in [h]. *)
Definition with_logit (xs : nat -> R) (j : nat) (h : R) (k : nat) : R :=
  if Nat.eq_dec j k then h else xs k.

Definition share (K : nat) (weight : nat -> R) (i : nat) : R := weight i / total K weight.

Definition p (K : nat) (xs : nat -> R) (n i : nat) : R := share K (fun k => f n (xs k)) i.
Definition p_clamped (K : nat) (xs : nat -> R) (n i : nat) : R :=
  share K (fun k => clamped n (xs k)) i.

(** Taylor softmax of a list of numbers, less a shift. *)
Definition softmax_of (n : nat) (row : list R) (shift : R) : list R :=
  let weights := map (fun x => f n (x - shift)) row in
  map (fun weight => weight / fold_right Rplus 0 weights) weights.

(** * The anchored softmax *)

(** [Rpower 0 y] is 1 in the standard library, which would be wrong for K = 1. *)
Definition nth_root (n : nat) (a : R) : R := if Rlt_dec 0 a then Rpower a (/ INR n) else 0.

Definition peak (K n : nat) : R := Rabs (x_star n) * nth_root n (INR K - 1).

Definition largest (K : nat) (xs : nat -> R) : R := xs (top K xs).
Definition shifted_max (K : nat) (xs : nat -> R) (t : R) : R := largest K (fun k => xs k + t).

Definition p_exact (K : nat) (xs : nat -> R) (i : nat) : R := share K (fun k => exp (xs k)) i.
Definition p_anchored (K : nat) (xs : nat -> R) (n : nat) (c : R) (i : nat) : R :=
  share K (fun k => clamped n (xs k - largest K xs + c)) i.
