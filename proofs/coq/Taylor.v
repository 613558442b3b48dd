(** Four theorems about f_n(x) = 1 + x + ... + x^n/n!, for every n.

    They carry the names that `taylorcert verify` gives them. Here induction, the mean value theorem
    and the intermediate value theorem are applied by Coq, not taken on trust.
    To compile this file and list its axioms: proofs/coq/check *)

From Coq Require Import Reals Lra Lia.
From Coquelicot Require Import Coquelicot.
Open Scope R_scope.

Definition term (k : nat) (x : R) : R := x ^ k / INR (fact k).
Definition f (n : nat) (x : R) : R := sum_f_R0 (fun k => term k x) n.

(** * The recurrence *)

Lemma f_first x : f 0 x = 1.
Proof. unfold f, term; simpl; field. Qed.

Lemma f_next n x : f (S n) x = f n x + term (S n) x.
Proof. reflexivity. Qed.

Lemma term_next k x : term (S k) x = term k x * x / INR (S k).
Proof.
  unfold term. rewrite fact_simpl, mult_INR. simpl pow.
  field. split; [apply INR_fact_neq_0 | apply not_0_INR; lia].
Qed.

Lemma f_at_zero n : f n 0 = 1.
Proof. induction n; [apply f_first | rewrite f_next, term_next, IHn; lra]. Qed.

Lemma even_term_positive m x : x <> 0 -> 0 < term (2 * m) x.
Proof.
  intro. apply Rdiv_lt_0_compat; [| apply INR_fact_lt_0].
  rewrite pow_mult. apply pow_lt. nra.
Qed.

(** * derivative *)

Lemma term_derivative k x : is_derive (term (S k)) x (term k x).
Proof.
  unfold term. rewrite fact_simpl, mult_INR.
  assert (INR (S k) <> 0) by (apply not_0_INR; lia).
  pose proof (INR_fact_neq_0 k).
  auto_derive; [trivial |]. simpl in *. field. now split.
Qed.

Theorem derivative n x : is_derive (f (S n)) x (f n x).
Proof.
  induction n.
  - unfold f, term; simpl. auto_derive; [trivial | field].
  - exact (is_derive_plus (f (S n)) (term (S (S n))) x _ _ IHn (term_derivative (S n) x)).
Qed.

(** * critical-point *)

Lemma derivative_drops_last_term n x : is_derive (f n) x (f n x - term n x).
Proof.
  destruct n.
  - unfold f, term; simpl. auto_derive; [trivial | field].
  - replace (f (S n) x - term (S n) x) with (f n x) by (rewrite f_next; ring). apply derivative.
Qed.

Theorem critical_point n x :
  f n x - Derive (f n) x = x ^ n / INR (fact n) /\
  (Derive (f n) x = 0 -> f n x = x ^ n / INR (fact n)).
Proof.
  rewrite (is_derive_unique _ _ _ (derivative_drops_last_term n x)). fold (term n x). lra.
Qed.

(** * positivity *)

Lemma rises (g g' : R -> R) a b :
  (forall x, is_derive g x (g' x)) -> a < b -> (forall x, a < x < b -> 0 < g' x) -> g a < g b.
Proof.
  intros slope span sign.
  destruct (MVT_cor2 g g' a b span) as (c & change & inside).
  - intros. apply is_derive_Reals, slope.
  - specialize (sign c inside). nra.
Qed.

Lemma falls (g g' : R -> R) a b :
  (forall x, is_derive g x (g' x)) -> a < b -> (forall x, a < x < b -> g' x < 0) -> g b < g a.
Proof.
  intros slope span sign. apply Ropp_lt_cancel.
  apply (rises (fun x => - g x) (fun x => - g' x)); trivial.
  - intro x. exact (is_derive_opp g x _ (slope x)).
  - intros x inside. specialize (sign x inside). lra.
Qed.

Lemma remainder n x : is_derive (fun x => exp (- x) * f n x) x (- (exp (- x) * term n x)).
Proof.
  pose proof (derivative_drops_last_term n x) as slope.
  auto_derive; [now exists (f n x - term n x) |].
  change (fun t : R => f n t) with (f n). rewrite (is_derive_unique _ _ _ slope). ring.
Qed.

Lemma positive_from_zero_on n x : 0 <= x -> 0 < f n x.
Proof.
  intro. induction n; [rewrite f_first; lra |]. rewrite f_next.
  enough (0 <= term (S n) x) by lra.
  apply Rdiv_le_0_compat; [now apply pow_le | apply INR_fact_lt_0].
Qed.

(** Left of 0, e^(-x) f_n(x) falls to its value 1 at 0. *)
Theorem positivity n x : Nat.Even n -> 0 < f n x.
Proof.
  intros [m ->]. destruct (Rlt_or_le x 0) as [left | right]; [| now apply positive_from_zero_on].
  assert (exp (- 0) * f (2 * m) 0 < exp (- x) * f (2 * m) x) as above.
  { apply (falls _ _ x 0 (remainder (2 * m)) left). intros t inside.
    pose proof (exp_pos (- t)). assert (0 < term (2 * m) t) by (apply even_term_positive; lra).
    nra. }
  rewrite f_at_zero in above. pose proof (exp_pos (- 0)). pose proof (exp_pos (- x)). nra.
Qed.

(** * unique-minimum *)

Lemma odd_order_rises m a b : a < b -> f (S (2 * m)) a < f (S (2 * m)) b.
Proof.
  intro span. apply (rises _ _ a b (derivative (2 * m)) span).
  intros. apply positivity. now exists m.
Qed.

Lemma pair_negative m x : x < - INR (S (2 * m)) -> term (2 * m) x + term (S (2 * m)) x < 0.
Proof.
  intro far. assert (0 < INR (S (2 * m))) by (apply lt_0_INR; lia).
  assert (0 < term (2 * m) x) by (apply even_term_positive; lra).
  assert (x / INR (S (2 * m)) < -1) by (apply Rlt_div_l; lra).
  rewrite term_next. unfold Rdiv in *. nra.
Qed.

Lemma odd_order_negative m x : x < - INR (S (2 * m)) -> f (S (2 * m)) x < 0.
Proof.
  induction m; intro far; pose proof (pair_negative _ x far) as pair; [exact pair |].
  replace (2 * S m)%nat with (S (S (2 * m))) in * by lia.
  rewrite 2 f_next. rewrite 2 S_INR in far.
  enough (f (S (2 * m)) x < 0) by lra. apply IHm. lra.
Qed.

Lemma odd_order_has_root m : exists r, f (S (2 * m)) r = 0.
Proof.
  destruct (IVT (f (S (2 * m))) (- INR (S (2 * m)) - 1) 0) as (r & _ & root).
  - intro x. apply derivable_continuous_pt. exists (f (2 * m) x). apply is_derive_Reals, derivative.
  - pose proof (pos_INR (S (2 * m))). lra.
  - apply odd_order_negative. lra.
  - rewrite f_at_zero. lra.
  - now exists r.
Qed.

Theorem unique_minimum n :
  Nat.Even n -> (2 <= n)%nat ->
  exists x_star,
    (forall x, Derive (f n) x = 0 <-> x = x_star) /\ (forall x, x <> x_star -> f n x_star < f n x).
Proof.
  intros [[| m] ->] order; [lia |]. replace (2 * S m)%nat with (S (S (2 * m))) by lia.
  destruct (odd_order_has_root m) as [r root]. exists r.
  assert (forall x, x < r -> f (S (2 * m)) x < 0) as left
    by (intros; rewrite <- root; now apply odd_order_rises).
  assert (forall x, r < x -> 0 < f (S (2 * m)) x) as right
    by (intros; rewrite <- root; now apply odd_order_rises).
  split; intro x.
  - rewrite (is_derive_unique _ _ _ (derivative _ x)). split; [| now intros ->].
    destruct (Rtotal_order x r) as [H | [H | H]]; [apply left in H | | apply right in H]; lra.
  - intro other. destruct (Rdichotomy _ _ other) as [H | H].
    + apply (falls _ _ x r (derivative _) H). intros. now apply left.
    + apply (rises _ _ r x (derivative _) H). intros. now apply right.
Qed.
