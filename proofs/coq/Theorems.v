(** Every statement of Statements.v, proved under its own name, one bullet for each part.

    The mathematics is in the files that this one imports. *)

Require Import Anchored.
Require Statements.

(** Split a statement into its parts, and introduce the variables and conditions of each. *)
Ltac parts := hnf; repeat apply conj; intros.

(** A weight, or a sum of weights, is positive, and so no divisor is 0. *)
Ltac positive :=
  try apply Rgt_not_eq; try (apply total_positive; [lia | intro]);
  solve [apply exp_pos | now apply even_positive].

(** * What the Python engine assumes *)

Theorem smoothness : Statements.smoothness.
Proof. exact f_smooth. Qed.

Theorem meanings : Statements.meanings.
Proof.
  parts.
  - now apply Rle_ge, least.
  - now apply root_is_root.
Qed.

Theorem definitions : Statements.definitions.
Proof.
  parts.
  - apply f_first.
  - rewrite f_last by trivial. apply Rplus_comm.
  - reflexivity.
  - reflexivity.
  - reflexivity.
  - now apply top_is_largest.
  - reflexivity.
  - symmetry. apply (anchored_as K xs n c (fun k => c + xs k - xs (top K xs))).
    intro. unfold largest. ring.
  - now apply peak_power.
  - apply Rle_ge, peak_nonnegative.
  - unfold shifted_max. rewrite largest_shift, Rplus_comm.
    now apply Rplus_le_compat_r, top_is_largest.
  - unfold shifted_max. rewrite largest_shift. unfold largest. lra.
Qed.

(** * The polynomial *)

Theorem derivative : Statements.derivative.
Proof. exact Derive_f_lowers. Qed.

Theorem critical_point : Statements.critical_point.
Proof. parts; rewrite Derive_f in *; unfold term in *; lra. Qed.

Theorem positivity : Statements.positivity.
Proof. exact even_positive. Qed.

Theorem unique_minimum : Statements.unique_minimum.
Proof.
  parts; rewrite ?Derive_f_lowers by lia.
  - now apply flat_at_x_star.
  - now apply left_of_x_star.
  - now apply right_of_x_star.
  - now apply strictly_least.
Qed.

Theorem odd_root : Statements.odd_root.
Proof.
  parts.
  - now apply root_is_root.
  - now apply left_of_root.
  - now apply right_of_root.
  - apply Rlt_div_l; [trivial |]. rewrite Rmult_0_l. now apply left_of_root.
Qed.

Theorem minimiser_bounds : Statements.minimiser_bounds.
Proof.
  parts.
  - now apply x_star_above.
  - now apply x_star_at_most.
  - now apply x_star_moves_left.
Qed.

Theorem remainder : Statements.remainder.
Proof.
  parts.
  - apply (is_derive_ext (ratio n)); [intro; apply Rmult_comm |].
    replace (_ / _) with (- (exp (- x) * term n x)) by (unfold term; lra). apply ratio_derivative.
  - now apply even_above_exp.
  - now apply below_exp.
Qed.

Theorem convexity : Statements.convexity.
Proof. parts. rewrite second_derivative by trivial. apply even_positive. parity. Qed.

Theorem truncation_error : Statements.truncation_error.
Proof.
  parts. rewrite Nat.add_1_r, Rabs_minus_sym.
  pose proof (truncation_error_bound n x) as bound. unfold term in bound. lra.
Qed.

Theorem monotone_clamp : Statements.monotone_clamp.
Proof.
  parts.
  - positive.
  - now apply clamped_monotone.
  - now apply clamped_is_C1.
Qed.

(** * Softmax *)

Theorem distribution : Statements.distribution.
Proof.
  parts.
  - apply share_positive; [trivial | intro; positive].
  - apply shares_sum_to_one; [trivial | intro; positive].
  - apply share_positive; [trivial | intro; positive].
  - apply shares_sum_to_one; [trivial | intro; positive].
  - apply share_monotone; [trivial | intro; positive | now apply clamped_monotone].
Qed.

Theorem gradient : Statements.gradient.
Proof.
  parts. split; [| split; [| split]]; try positive.
  - rewrite (Rmult_comm _ (same j y)). now apply loss_gradient.
  - apply share_positive; [trivial | intro; positive].
Qed.

Theorem softmax_shift : Statements.softmax_shift.
Proof.
  assert (forall K xs i, i ∈ K -> exp (xs i - xs (top K xs)) <= 1) as small.
  { intros K xs i ?%(top_is_largest K xs). rewrite <- exp_0. apply exp_monotone. lra. }
  parts.
  - repeat split; try positive. now apply (softmax_ignores_shift K xs (fun k => xs k - c) (- c)).
  - positive.
  - now apply small.
  - rewrite <- exp_0, <- (Rminus_eq_0 (xs (top K xs))).
    apply Rle_ge, (one_term K (fun k => exp (xs k - _))); [now apply top_is_class | left; positive].
  - rewrite <- (Rmult_1_r (INR K)), <- total_constant. apply total_le, small.
Qed.

Theorem plain_error : Statements.plain_error.
Proof. exact plain_relative_error. Qed.

Theorem taylor_no_shift : Statements.taylor_no_shift.
Proof.
  parts.
  1, 2: unfold softmax_of, f, term; simpl; repeat (apply f_equal2; [field |]); reflexivity.
  assert (0 < f n (x_star n)) by positive.
  assert (f n (x_star n) < f n (x_star n + 1)) by (apply strictly_least; trivial; lra).
  assert (f n (x_star n) < f n (x_star n - 1)) by (apply strictly_least; trivial; lra).
  repeat split; try lra.
  apply Rlt_trans with (1 / 2); [apply <- Rlt_div_l | apply -> Rlt_div_r]; lra.
Qed.

Theorem anchored_error : Statements.anchored_error.
Proof.
  parts.
  - split; [| positive]. apply (anchored_as K xs n c (fun k => c + t + xs k - shifted_max K xs t)).
    intro. unfold shifted_max. rewrite largest_shift. ring.
  - apply share_monotone; [trivial | intro; positive | apply clamped_monotone; trivial; lra].
  - apply share_rises; [trivial | intro; positive |].
    apply clamped_rises; trivial; unfold largest; lra.
  - eapply Rle_trans; [apply anchored_distance; trivial; lra |]. unfold bound_at, ratio. lra.
  - eapply Rle_trans; [apply anchored_distance, peak_nonnegative; trivial |].
    rewrite bound_at_peak by trivial. unfold ratio. lra.
  - assert (ratio (n - 1) (peak K n) <= ratio (n + 1) (peak K (n + 2)))
      by now apply bound_never_rises.
    unfold ratio in *. lra.
Qed.
