(** What follows from the recurrence for f_n: its derivative, sign and distance from exp. *)

Require Export Calculus.

(** * The recurrence *)

Lemma f_first x : f 0 x = 1.
Proof. unfold f, term; simpl; field. Qed.

Lemma f_next n x : f (S n) x = f n x + term (S n) x.
Proof. reflexivity. Qed.

Lemma f_last n x : (1 <= n)%nat -> f n x = f (n - 1) x + term n x.
Proof. destruct n; [lia |]. now replace (S n - 1)%nat with n by lia. Qed.

Lemma term_next k x : term (S k) x = term k x * x / INR (S k).
Proof.
  unfold term. rewrite fact_simpl, mult_INR. simpl pow.
  field. split; [apply INR_fact_neq_0 | apply not_0_INR; lia].
Qed.

Lemma f_at_zero n : f n 0 = 1.
Proof. induction n; [apply f_first | rewrite f_next, term_next, IHn; lra]. Qed.

(** [parity] proves that an order is even or odd, or in a range, from what is known of others. *)
Ltac parity :=
  let halve known n :=
    lazymatch goal with
    | _ : n = (2 * _)%nat |- _ => fail
    | _ : n = (2 * _ + 1)%nat |- _ => fail
    | _ => pose proof known as [? ?]
    end in
  let half n :=
    exists (n / 2)%nat; pose proof (Nat.div_mod_eq n 2); pose proof (Nat.mod_upper_bound n 2) in
  repeat match goal with
  | known : Nat.Even ?n |- _ => halve known n
  | known : Nat.Odd ?n |- _ => halve known n
  end;
  lazymatch goal with
  | |- Nat.Even ?n => half n; lia
  | |- Nat.Odd ?n => half n; lia
  | _ => lia
  end.

(** * Signs of single terms *)

Lemma term_nonnegative n x : 0 <= x -> 0 <= term n x.
Proof. intro. apply Rdiv_le_0_compat; [now apply pow_le | apply INR_fact_lt_0]. Qed.

Lemma term_monotone n a b : 0 <= a <= b -> term n a <= term n b.
Proof.
  intro. apply Rmult_le_compat_r; [| now apply pow_incr].
  left. apply Rinv_0_lt_compat, INR_fact_lt_0.
Qed.

Lemma even_term_symmetric n x : Nat.Even n -> term n (- x) = term n x.
Proof.
  intros [m ->]. unfold term. rewrite 2 pow_mult. now replace ((- x) ^ 2) with (x ^ 2) by ring.
Qed.

Lemma even_term_positive n x : Nat.Even n -> x <> 0 -> 0 < term n x.
Proof.
  intros [m ->] ?. apply Rdiv_lt_0_compat; [| apply INR_fact_lt_0].
  rewrite pow_mult. apply pow_lt. nra.
Qed.

Lemma even_term_nonnegative n x : Nat.Even n -> 0 <= term n x.
Proof.
  intro. destruct (Req_dec x 0); [apply term_nonnegative; lra | left; now apply even_term_positive].
Qed.

Lemma odd_term_sign n x : Nat.Odd n -> x <> 0 -> 0 < term n x * x.
Proof.
  intros. assert (0 < term (S n) x) as next by (apply even_term_positive; [parity | trivial]).
  rewrite term_next in next. apply Rlt_div_r in next; [lra | apply lt_0_INR; lia].
Qed.

(** Two more orders add a pair of terms, whose sign is plain. *)
Lemma f_pair n x : f (S (S n)) x = f n x + term (S n) x * ((x + INR n + 2) / (INR n + 2)).
Proof. rewrite 2 f_next, (term_next (S n)), 2 S_INR. field. pose proof (pos_INR n). lra. Qed.

(** * Derivatives *)

Lemma term_derivative k x : is_derive (term (S k)) x (term k x).
Proof.
  unfold term. rewrite fact_simpl, mult_INR.
  assert (INR (S k) <> 0) by (apply not_0_INR; lia).
  pose proof (INR_fact_neq_0 k).
  auto_derive; [trivial |]. simpl in *. field. now split.
Qed.

Lemma f_derivative n x : is_derive (f n) x (f n x - term n x).
Proof.
  induction n.
  - unfold f, term; simpl. auto_derive; [trivial | field].
  - replace (f (S n) x - term (S n) x) with (f n x - term n x + term n x) by (rewrite f_next; ring).
    exact (is_derive_plus (f n) (term (S n)) x _ _ IHn (term_derivative n x)).
Qed.

Lemma f_derivative_lowers n : (1 <= n)%nat -> forall x, is_derive (f n) x (f (n - 1) x).
Proof.
  intros order x. replace (f (n - 1) x) with (f n x - term n x); [apply f_derivative |].
  rewrite (f_last n x order). ring.
Qed.

Lemma f_differentiable n x : ex_derive (f n) x.
Proof. eexists. apply f_derivative. Qed.

Lemma f_continuous n x : continuous (f n) x.
Proof. apply (ex_derive_continuous (f n)), f_differentiable. Qed.

Lemma Derive_f n x : Derive (f n) x = f n x - term n x.
Proof. apply is_derive_unique, f_derivative. Qed.

Lemma Derive_f_lowers n x : (1 <= n)%nat -> Derive (f n) x = f (n - 1) x.
Proof. intro. now apply is_derive_unique, f_derivative_lowers. Qed.

Lemma second_derivative n x : (2 <= n)%nat -> Derive_n (f n) 2 x = f (n - 2) x.
Proof.
  intro. simpl. rewrite (Derive_ext _ (f (n - 1))) by (intro; apply Derive_f_lowers; lia).
  rewrite Derive_f_lowers by lia. f_equal. lia.
Qed.

Lemma f_smooth n k x : ex_derive_n (f n) k x.
Proof.
  destruct k; [exact I |]. simpl.
  enough (exists m a, forall t, Derive_n (f n) k t = a * f m t) as (m & a & form).
  { apply (ex_derive_ext (fun t => a * f m t)); [now symmetry |].
    apply ex_derive_scal, f_differentiable. }
  induction k as [| k (m & a & form)]; [exists n, 1; intro; simpl; ring |].
  destruct m; [exists O, 0 | exists (S m - 1)%nat, a]; intro t; simpl Derive_n;
    rewrite (Derive_ext _ _ t form), Derive_scal.
  - rewrite Derive_f. unfold f; simpl; ring.
  - now rewrite Derive_f_lowers by lia.
Qed.

(** * The ratio of f_n to exp *)

Definition ratio (n : nat) (x : R) : R := exp (- x) * f n x.

Lemma ratio_derivative n x : is_derive (ratio n) x (- (exp (- x) * term n x)).
Proof.
  unfold ratio. auto_derive; [apply f_differentiable |].
  change (fun t : R => f n t) with (f n). rewrite Derive_f. ring.
Qed.

Lemma ratio_at_zero n : ratio n 0 = 1.
Proof. unfold ratio. rewrite Ropp_0, exp_0, f_at_zero. ring. Qed.

Lemma f_by_ratio n x : f n x = ratio n x * exp x.
Proof. unfold ratio. rewrite exp_Ropp. field. apply Rgt_not_eq, exp_pos. Qed.

Lemma even_ratio_never_rises n a b : Nat.Even n -> a <= b -> ratio n b <= ratio n a.
Proof.
  intros even span. apply (never_rises _ _ a b (ratio_derivative n) span). intros t _.
  pose proof (exp_pos (- t)). pose proof (even_term_nonnegative n t even). nra.
Qed.

Lemma even_above_exp n x : Nat.Even n -> x < 0 -> exp x < f n x.
Proof.
  intros even left. rewrite f_by_ratio. pose proof (exp_pos x).
  enough (ratio n 0 < ratio n x) by (rewrite ratio_at_zero in *; nra).
  apply (falls _ _ x 0 (ratio_derivative n) left). intros t inside.
  pose proof (exp_pos (- t)).
  assert (0 < term n t) by (apply even_term_positive; [trivial | lra]). nra.
Qed.

Lemma below_exp n x : 0 < x -> f n x < exp x.
Proof.
  intros right. rewrite f_by_ratio. pose proof (exp_pos x).
  enough (ratio n x < ratio n 0) by (rewrite ratio_at_zero in *; nra).
  apply (falls _ _ 0 x (ratio_derivative n) right). intros t inside. pose proof (exp_pos (- t)).
  assert (0 < term n t) by (apply Rdiv_lt_0_compat; [now apply pow_lt | apply INR_fact_lt_0]). nra.
Qed.

Lemma at_most_exp n x : 0 <= x -> f n x <= exp x.
Proof. intros [right | <-]; [left; now apply below_exp | rewrite f_at_zero, exp_0; lra]. Qed.

Lemma odd_below_exp n x : Nat.Odd n -> x <> 0 -> f n x < exp x.
Proof.
  intros odd [left | right]%Rdichotomy; [| now apply below_exp].
  rewrite f_by_ratio. pose proof (exp_pos x).
  enough (ratio n x < ratio n 0) by (rewrite ratio_at_zero in *; nra).
  apply (rises _ _ x 0 (ratio_derivative n) left). intros t inside. pose proof (exp_pos (- t)).
  assert (0 < term n t * t) by (apply odd_term_sign; [trivial | lra]).
  assert (term n t < 0) by nra. nra.
Qed.

Lemma f_positive_from_zero_on n x : 0 <= x -> 0 < f n x.
Proof.
  intro right. induction n; [rewrite f_first; lra |]. rewrite f_next.
  pose proof (term_nonnegative (S n) x right). lra.
Qed.

Lemma even_positive n x : Nat.Even n -> 0 < f n x.
Proof.
  intro even. destruct (Rlt_or_le x 0) as [left | right]; [| now apply f_positive_from_zero_on].
  pose proof (even_above_exp n x even left). pose proof (exp_pos x). lra.
Qed.

(** * Lagrange's form of the error *)

Lemma truncation_error_bound n x : Rabs (exp x - f n x) <= exp (Rabs x) * term (S n) (Rabs x).
Proof.
  assert (forall k t, Rabs (term k t) = term k (Rabs t)) as size.
  { intros. unfold term. rewrite Rabs_div, <- RPow_abs, (Rabs_pos_eq (INR _));
      auto using pos_INR, INR_fact_neq_0. }
  (* Along s * x, the slope of the error is at most that of the bound. Each sign is taken apart. *)
  assert (forall sign, Rabs sign = 1 -> sign * (exp x - f n x) <= exp (Rabs x) * term (S n) (Rabs x))
    as each.
  { intros sign unit.
    set (gap s := exp (Rabs x) * term (S n) (s * Rabs x) + sign * exp x * ratio n (s * x)).
    enough (gap 0 <= gap 1) as ends.
    { unfold gap in ends. rewrite 2 Rmult_0_l, 2 Rmult_1_l, ratio_at_zero, (term_next n 0) in ends.
      rewrite f_by_ratio. lra. }
    apply (never_falls gap (fun s => exp (Rabs x) * (Rabs x * term n (s * Rabs x))
                                    - sign * (exp (x - s * x) * (x * term n (s * x))))); [| lra |].
    - intro s. pose proof (term_derivative n (s * Rabs x)) as bound.
      pose proof (ratio_derivative n (s * x)) as error. unfold gap. auto_derive.
      + repeat split; eexists; eassumption.
      + change (fun t : R => term (S n) t) with (term (S n)).
        change (fun t : R => ratio n t) with (ratio n).
        rewrite (is_derive_unique _ _ _ bound), (is_derive_unique _ _ _ error).
        unfold Rminus. rewrite exp_plus. ring.
    - intros s inside. apply -> Rminus_le_0. eapply Rle_trans; [apply Rle_abs |].
      rewrite 3 Rabs_mult, size, Rabs_mult, unit, (Rabs_pos_eq s), (Rabs_pos_eq (exp _)), Rmult_1_l
        by (lra || (left; apply exp_pos)).
      pose proof (Rabs_pos x). apply Rmult_le_compat_r.
      + apply Rmult_le_pos, term_nonnegative; nra.
      + apply exp_monotone. pose proof (Rle_abs x). nra. }
  pose proof (each 1 Rabs_R1). pose proof (each (-1) ltac:(split_Rabs; lra)). apply Rabs_le. lra.
Qed.
