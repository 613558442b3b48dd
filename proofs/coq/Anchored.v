(** The anchored softmax is close to softmax, whatever the logits. *)

Require Export Rows.

Lemma anchored_as K xs n c zs i :
  (forall k, zs k = xs k - largest K xs + c) ->
  share K (fun k => clamped n (zs k)) i = p_anchored K xs n c i.
Proof.
  intro moved. unfold p_anchored, share. rewrite moved. f_equal.
  apply total_ext. intros. now rewrite moved.
Qed.

(** The total variation distance between two distributions. *)
Definition distance (K : nat) (a b : nat -> R) : R := total K (fun k => Rabs (a k - b k)) / 2.

(** If [a] is a mixture that gives [b] the share [t], they differ by at most the rest. *)
Lemma mixture_distance K a b t :
  total K a = 1 -> total K b = 1 -> t <= 1 ->
  (forall k, k ∈ K -> 0 <= b k /\ t * b k <= a k) -> distance K a b <= 1 - t.
Proof.
  intros sum_a sum_b ? each. unfold distance.
  enough (total K (fun k => Rabs (a k - b k)) <= total K (fun k => a k + (1 - 2 * t) * b k)) as sums
    by (rewrite total_plus, total_scale, sum_a, sum_b in sums; lra).
  apply total_le. intros k [? ?]%each. apply Rabs_le. nra.
Qed.

(** The bound for a peak at any height c. *)
Definition bound_at (K n : nat) (c : R) : R :=
  1 - ratio n c + (INR K - 1) * f n (x_star n) * exp (- c).

Section Order.
  Variable n : nat.
  Hypotheses (even : Nat.Even n) (order : (2 <= n)%nat).

  Let negative := x_star_negative n even order.

  Lemma weight_at_least z c : 0 <= c -> z <= c -> ratio n c * exp z <= clamped n z.
  Proof.
    intros. unfold clamped. rewrite (f_by_ratio n (Rmax _ _)). apply Rmult_le_compat.
    - left. apply Rmult_lt_0_compat; [apply exp_pos | now apply even_positive].
    - left. apply exp_pos.
    - apply even_ratio_never_rises, Rmax_lub; trivial. lra.
    - apply exp_monotone, Rmax_l.
  Qed.

  Lemma weight_at_most_exp z : 0 <= z -> clamped n z <= exp z.
  Proof. intro. rewrite clamped_right by lra. now apply at_most_exp. Qed.

  Lemma weight_at_most z : clamped n z <= exp z + f n (x_star n).
  Proof.
    pose proof (exp_pos z). pose proof (even_positive n (x_star n) even).
    destruct (Rle_or_lt z (x_star n)); [rewrite clamped_left by trivial; lra |].
    destruct (Rle_or_lt 0 z) as [?%weight_at_most_exp |]; [lra |].
    rewrite clamped_right, least_value, f_last by (trivial; lra || lia). apply Rplus_le_compat.
    - left. apply odd_below_exp; [parity | lra].
    - rewrite <- (even_term_symmetric n z), <- (even_term_symmetric n (x_star n)) by trivial.
      apply term_monotone. lra.
  Qed.

  (** Each class but the top one may be too heavy by the least value of f_n. *)
  Lemma weights_at_most K zs i :
    i ∈ K -> 0 <= zs i ->
    total K (fun k => clamped n (zs k))
      <= total K (fun k => exp (zs k)) + (INR K - 1) * f n (x_star n).
  Proof.
    intros class ?%weight_at_most_exp. set (m := f n (x_star n)).
    enough (total K (fun k => clamped n (zs k) + same i k * m) <= total K (fun k => exp (zs k) + m))
      as sums.
    { rewrite 2 total_plus, total_constant, (total_same K i (fun _ => m) class) in sums. lra. }
    apply total_le. intros k _. pose proof (weight_at_most (zs k)).
    unfold same, m. destruct Nat.eq_dec as [-> |]; lra.
  Qed.

  Lemma anchored_distance K xs c :
    (1 <= K)%nat -> 0 <= c -> distance K (p_anchored K xs n c) (p_exact K xs) <= bound_at K n c.
  Proof.
    intros classes height. set (zs := fun k => xs k - largest K xs + c).
    pose proof (top_is_class K xs classes) as top_class.
    assert (zs (top K xs) = c) as at_top by (unfold zs, largest; ring).
    pose proof (weights_at_most K zs _ top_class ltac:(lra)) as heavy.
    set (W := total K (fun k => clamped n (zs k))) in *.
    set (E := total K (fun k => exp (zs k))) in *.
    assert (forall k, k ∈ K -> ratio n c * exp (zs k) <= clamped n (zs k)) as light.
    { intros k ?%(top_is_largest K xs). apply weight_at_least; unfold zs, largest; lra. }
    assert (ratio n c * E <= W) by (unfold E; rewrite <- total_scale; now apply total_le).
    assert (0 < W) by (apply total_positive; [| intro; apply clamped_positive]; trivial).
    assert (exp c <= E).
    { rewrite <- at_top at 1.
      apply (one_term K (fun k => exp (zs k))); [trivial | left; apply exp_pos]. }
    pose proof (exp_pos c). apply Rle_trans with (1 - ratio n c * E / W).
    - apply mixture_distance.
      + apply shares_sum_to_one; [| intro; apply clamped_positive]; trivial.
      + apply shares_sum_to_one; [trivial | intro; apply exp_pos].
      + apply Rle_div_l; lra.
      + intros k class. split; [left; apply share_positive; [trivial | intro; apply exp_pos] |].
        rewrite <- (softmax_ignores_shift K xs zs (c - largest K xs))
          by (trivial; intro; unfold zs; ring).
        change (ratio n c * E / W * (exp (zs k) / E) <= clamped n (zs k) / W).
        apply (Rle_div_r _ _ W); [trivial |].
        eapply Rle_trans; [right | now apply light]. field. lra.
    - unfold bound_at. set (extra := (INR K - 1) * f n (x_star n)) in *.
      assert (0 <= extra).
      { apply le_INR in classes. pose proof (even_positive n (x_star n) even).
        unfold extra. simpl in *. nra. }
      pose proof (exp_pos (- c)). pose proof (exp_cancels c).
      assert (0 < ratio n c) by (apply Rmult_lt_0_compat; [trivial | now apply even_positive]).
      enough (ratio n c - extra * exp (- c) <= ratio n c * E / W) by lra.
      apply Rle_div_r; [trivial |].
      assert (ratio n c * exp c <= W) by nra. assert (ratio n c <= W * exp (- c)) by nra. nra.
  Qed.

  (** * The best peak *)

  Variable K : nat.
  Hypothesis classes : (1 <= K)%nat.

  Lemma peak_nonnegative : 0 <= peak K n.
  Proof.
    apply Rmult_le_pos; [apply Rabs_pos |]. unfold nth_root.
    destruct Rlt_dec; [left; apply exp_pos | lra].
  Qed.

  Lemma peak_power : peak K n ^ n = (INR K - 1) * x_star n ^ n.
  Proof.
    unfold peak. rewrite Rpow_mult_distr, Rmult_comm. f_equal.
    - unfold nth_root. destruct Rlt_dec as [many | one].
      + rewrite <- Rpower_pow, Rpower_mult, Rinv_l by (apply exp_pos || apply not_0_INR; lia).
        now apply Rpower_1.
      + rewrite pow_i by lia. apply le_INR in classes. simpl in *. lra.
    - destruct even as [m ->]. now rewrite 2 pow_mult, pow2_abs.
  Qed.

  Lemma term_at_peak : term n (peak K n) = (INR K - 1) * f n (x_star n).
  Proof. rewrite least_value by trivial. unfold term. rewrite peak_power. lra. Qed.

  Lemma bound_at_peak : bound_at K n (peak K n) = 1 - ratio (n - 1) (peak K n).
  Proof. unfold bound_at, ratio. rewrite <- term_at_peak, (f_last n) by lia. ring. Qed.

  Lemma peak_is_best c : 0 <= c -> bound_at K n (peak K n) <= bound_at K n c.
  Proof.
    intro. pose proof peak_nonnegative.
    assert (forall x, is_derive (bound_at K n) x (exp (- x) * (term n x - term n (peak K n))))
      as slope.
    { intro x. rewrite term_at_peak. unfold bound_at, ratio.
      auto_derive; [apply f_differentiable |].
      change (fun t : R => f n t) with (f n). rewrite Derive_f. ring. }
    destruct (Rle_or_lt c (peak K n));
      [apply (never_rises _ _ _ _ slope) | apply (never_falls _ _ _ _ slope)];
      try lra; intros x ?; pose proof (exp_pos (- x)).
    - assert (term n x <= term n (peak K n)) by (apply term_monotone; lra). nra.
    - assert (term n (peak K n) <= term n x) by (apply term_monotone; lra). nra.
  Qed.
End Order.

(** At the old peak, two more orders lower the bound, and the new peak is better still. *)
Lemma bound_never_rises K n :
  Nat.Even n -> (2 <= n)%nat -> (1 <= K)%nat ->
  ratio (n - 1) (peak K n) <= ratio (n + 1) (peak K (n + 2)).
Proof.
  intros even order classes. pose proof (peak_nonnegative n K) as height.
  assert (Nat.Even (n + 2)) as next by parity.
  pose proof (peak_is_best (n + 2) next ltac:(lia) K classes _ height) as best.
  enough (bound_at K (n + 2) (peak K n) <= bound_at K n (peak K n)) as lower.
  { rewrite bound_at_peak in best, lower by (trivial; lia).
    replace (n + 2 - 1)%nat with (n + 1)%nat in * by lia. lra. }
  unfold bound_at, ratio. set (c := peak K n) in *. pose proof (exp_pos (- c)).
  assert (f n c <= f (n + 2) c).
  { replace (n + 2)%nat with (S (S n)) by lia. rewrite 2 f_next.
    pose proof (term_nonnegative (S n) c height).
    pose proof (term_nonnegative (S (S n)) c height). lra. }
  pose proof (least_value_falls n even order). apply le_INR in classes. simpl (INR 1) in classes.
  assert ((INR K - 1) * f (n + 2) (x_star (n + 2)) <= (INR K - 1) * f n (x_star n)) by nra. nra.
Qed.
