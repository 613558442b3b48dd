(** The root of an odd order, the minimiser of an even one, and the clamped form. *)

Require Export Polynomial.

(** * Odd orders *)

Lemma odd_rises n a b : Nat.Odd n -> a < b -> f n a < f n b.
Proof.
  intros odd span. apply (rises _ (f (n - 1)) a b); [apply f_derivative_lowers; parity | trivial |].
  intros. apply even_positive. parity.
Qed.

Lemma odd_negative n x : Nat.Odd n -> x < - INR n -> f n x < 0.
Proof.
  intros [m ->]. induction m; intro far; [unfold f, term; simpl in *; lra |].
  replace (2 * S m + 1)%nat with (S (S (2 * m + 1))) in * by lia. set (n := (2 * m + 1)%nat) in *.
  rewrite 2 S_INR in far. pose proof (pos_INR n). rewrite f_pair.
  assert (0 < term (S n) x) by (apply even_term_positive; [unfold n; parity | lra]).
  assert ((x + INR n + 2) / (INR n + 2) < 0) by (apply Rlt_div_l; lra).
  assert (f n x < 0) by (apply IHm; lra). nra.
Qed.

Lemma root_is_root n : Nat.Odd n -> f n (root n) = 0.
Proof.
  intro odd. destruct (IVT (f n) (- INR n - 1) 0) as (r & _ & zero).
  - intro x. apply continuity_pt_filterlim, f_continuous.
  - pose proof (pos_INR n). lra.
  - apply odd_negative; [trivial | lra].
  - rewrite f_at_zero. lra.
  - unfold root. rewrite (the_only _ r); trivial. intros y also.
    destruct (Rtotal_order y r) as [H | [H | H]]; trivial; apply (odd_rises n) in H; trivial; lra.
Qed.

Lemma left_of_root n x : Nat.Odd n -> x < root n -> f n x < 0.
Proof. intros odd ?. rewrite <- (root_is_root n odd). now apply odd_rises. Qed.

Lemma right_of_root n x : Nat.Odd n -> root n < x -> 0 < f n x.
Proof. intros odd ?. rewrite <- (root_is_root n odd). now apply odd_rises. Qed.

(** * Even orders *)

Section Minimiser.
  Variable n : nat.
  Hypotheses (even : Nat.Even n) (order : (2 <= n)%nat).

  Let odd : Nat.Odd (n - 1).
  Proof. parity. Qed.

  Let slope : forall x, is_derive (f n) x (f (n - 1) x).
  Proof. apply f_derivative_lowers. lia. Qed.

  Lemma least_at_root x : x <> root (n - 1) -> f n (root (n - 1)) < f n x.
  Proof.
    intros [left | right]%Rdichotomy.
    - apply (falls _ _ _ _ slope left). intros. now apply left_of_root.
    - apply (rises _ _ _ _ slope right). intros. now apply right_of_root.
  Qed.

  Lemma x_star_is_root : x_star n = root (n - 1).
  Proof.
    apply the_only.
    - intro t. destruct (Req_dec t (root (n - 1))) as [-> | other%least_at_root]; lra.
    - intros y least. specialize (least (root (n - 1))).
      destruct (Req_dec y (root (n - 1))) as [| other%least_at_root]; lra.
  Qed.

  Lemma flat_at_x_star : f (n - 1) (x_star n) = 0.
  Proof. rewrite x_star_is_root. now apply root_is_root. Qed.

  Lemma left_of_x_star x : x < x_star n -> f (n - 1) x < 0.
  Proof. rewrite x_star_is_root. now apply left_of_root. Qed.

  Lemma right_of_x_star x : x_star n < x -> 0 < f (n - 1) x.
  Proof. rewrite x_star_is_root. now apply right_of_root. Qed.

  Lemma strictly_least x : x <> x_star n -> f n (x_star n) < f n x.
  Proof. rewrite x_star_is_root. apply least_at_root. Qed.

  Lemma least x : f n (x_star n) <= f n x.
  Proof. destruct (Req_dec x (x_star n)) as [-> | other%strictly_least]; lra. Qed.

  Lemma least_value : f n (x_star n) = term n (x_star n).
  Proof. rewrite f_last, flat_at_x_star by lia. ring. Qed.

  Lemma x_star_is_left_of x : 0 < f (n - 1) x -> x_star n < x.
  Proof.
    pose proof flat_at_x_star.
    destruct (Rtotal_order x (x_star n)) as [?%left_of_x_star | [-> | ?]]; lra.
  Qed.

  Lemma x_star_is_right_of x : f (n - 1) x < 0 -> x < x_star n.
  Proof.
    pose proof flat_at_x_star.
    destruct (Rtotal_order x (x_star n)) as [? | [-> | ?%right_of_x_star]]; lra.
  Qed.

  Lemma x_star_above : - INR n < x_star n.
  Proof. apply x_star_is_right_of, odd_negative, Ropp_lt_contravar, lt_INR; [trivial | lia]. Qed.

  Lemma x_star_negative : x_star n < 0.
  Proof. apply x_star_is_left_of. rewrite f_at_zero. lra. Qed.

  (** ** The clamped form *)

  Lemma clamped_positive x : 0 < clamped n x.
  Proof. now apply even_positive. Qed.

  Lemma clamped_left x : x <= x_star n -> clamped n x = f n (x_star n).
  Proof. intro. unfold clamped. now rewrite Rmax_right. Qed.

  Lemma clamped_right x : x_star n <= x -> clamped n x = f n x.
  Proof. intro. unfold clamped. now rewrite Rmax_left. Qed.

  Lemma clamped_monotone a b : a <= b -> clamped n a <= clamped n b.
  Proof.
    intro span. apply (never_falls _ _ _ _ slope); [now apply Rle_max_compat_r |].
    intros x inside. left. apply right_of_x_star. pose proof (Rmax_r a (x_star n)). lra.
  Qed.

  Lemma clamped_rises a b : a < b -> x_star n < b -> clamped n a < clamped n b.
  Proof.
    intros. rewrite (clamped_right b) by lra.
    apply (rises _ _ _ _ slope); [now apply Rmax_lub_lt |].
    intros x inside. apply right_of_x_star. pose proof (Rmax_r a (x_star n)). lra.
  Qed.

  Lemma clamped_is_C1 : is_C1 (clamped n).
  Proof. exact (held_is_C1 _ _ _ slope (f_continuous _) flat_at_x_star). Qed.
End Minimiser.

(** * From one even order to the next *)

Lemma x_star_moves_left n : Nat.Even n -> (2 <= n)%nat -> x_star (n + 2) < x_star n.
Proof.
  intros even order. apply x_star_is_left_of; [parity | lia |].
  pose proof (x_star_above n even order). pose proof (x_star_negative n even order).
  replace (n + 2 - 1)%nat with (S (S (n - 1))) by lia.
  rewrite f_pair, flat_at_x_star, minus_INR, Rplus_0_l by (trivial; lia). simpl (INR 1).
  apply Rmult_lt_0_compat; [apply even_term_positive; [parity | lra] | apply Rdiv_lt_0_compat; lra].
Qed.

Lemma least_value_falls n :
  Nat.Even n -> (2 <= n)%nat -> f (n + 2) (x_star (n + 2)) < f n (x_star n).
Proof.
  intros even order. apply Rle_lt_trans with (f (n + 2) (x_star n)); [apply least; parity |].
  pose proof (x_star_above n even order). pose proof (x_star_negative n even order).
  replace (n + 2)%nat with (S (S n)) by lia. rewrite f_pair.
  assert (0 < term (S n) (x_star n) * x_star n) by (apply odd_term_sign; [parity | lra]).
  assert (term (S n) (x_star n) < 0) by nra.
  assert (0 < (x_star n + INR n + 2) / (INR n + 2)) by (apply Rdiv_lt_0_compat; lra). nra.
Qed.

Lemma x_star_at_most n : Nat.Even n -> (2 <= n)%nat -> x_star n <= -1.
Proof.
  intros [[| m] ->] order; [lia | clear order]. induction m.
  - assert (f 1 (x_star 2) = 0) as flat by (apply (flat_at_x_star 2); parity).
    unfold f, term in flat. simpl in *. lra.
  - replace (2 * S (S m))%nat with (2 * S m + 2)%nat by lia.
    assert (x_star (2 * S m + 2) < x_star (2 * S m)) by (apply x_star_moves_left; parity). lra.
Qed.
