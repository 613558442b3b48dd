(** General facts of calculus, in the forms that the other files use. *)

Require Export Definitions.

Section MeanValue.
  Variables (g g' : R -> R) (a b : R).
  Hypothesis slope : forall x, is_derive g x (g' x).

  Lemma mean_value : a < b -> exists c, g b - g a = g' c * (b - a) /\ a < c < b.
  Proof. intro span. apply (MVT_cor2 g g' a b span). intros. apply is_derive_Reals, slope. Qed.

  Lemma rises : a < b -> (forall x, a < x < b -> 0 < g' x) -> g a < g b.
  Proof. intros span sign. destruct (mean_value span) as (c & change & inside%sign). nra. Qed.

  Lemma falls : a < b -> (forall x, a < x < b -> g' x < 0) -> g b < g a.
  Proof. intros span sign. destruct (mean_value span) as (c & change & inside%sign). nra. Qed.

  Lemma never_falls : a <= b -> (forall x, a < x < b -> 0 <= g' x) -> g a <= g b.
  Proof.
    intros [span | ->] sign; [| lra]. destruct (mean_value span) as (c & change & inside%sign). nra.
  Qed.

  Lemma never_rises : a <= b -> (forall x, a < x < b -> g' x <= 0) -> g b <= g a.
  Proof.
    intros [span | ->] sign; [| lra]. destruct (mean_value span) as (c & change & inside%sign). nra.
  Qed.
End MeanValue.

Lemma the_only (P : R -> Prop) x : P x -> (forall y, P y -> y = x) -> iota P = x.
Proof. intros holds only. exact (iota_unique (V := R_CompleteNormedModule) P x only holds). Qed.

Lemma exp_monotone a b : a <= b -> exp a <= exp b.
Proof. intros [less | ->]; [left; now apply exp_increasing | lra]. Qed.

Lemma exp_cancels x : exp (- x) * exp x = 1.
Proof. rewrite <- exp_plus, Rplus_opp_l. apply exp_0. Qed.

(** * Holding a function constant left of a point where it is flat *)

Lemma max_continuous a x : continuous (fun x => Rmax x a) x.
Proof.
  apply continuity_pt_filterlim. intros epsilon positive. exists epsilon. split; [trivial |].
  intros y [_ near]. revert near. simpl. unfold R_dist, Rmax.
  destruct (Rle_dec y a), (Rle_dec x a); split_Rabs; lra.
Qed.

Lemma held_derivative (g g' : R -> R) a x :
  (forall x, is_derive g x (g' x)) -> g' a = 0 ->
  is_derive (fun x => g (Rmax x a)) x (g' (Rmax x a)).
Proof.
  intros slope flat. destruct (Rtotal_order x a) as [left | [-> | right]].
  - rewrite Rmax_right, flat by lra. apply (is_derive_ext_loc (fun _ => g a)); [| now auto_derive].
    apply (filter_imp (fun t => t < a)); [| now apply open_lt].
    intros. now rewrite Rmax_right by lra.
  - rewrite Rmax_right, flat by lra. apply is_derive_Reals. intros epsilon positive.
    destruct (proj1 (is_derive_Reals _ _ _) (slope a) epsilon positive) as [delta close].
    exists delta. intros h moved small. rewrite (Rmax_right a a) by lra.
    destruct (Rle_or_lt h 0).
    + rewrite Rmax_right by lra. replace ((g a - g a) / h - 0) with 0 by now field.
      now rewrite Rabs_R0.
    + rewrite Rmax_left, <- flat by lra. now apply close.
  - rewrite Rmax_left by lra. apply (is_derive_ext_loc g); [| apply slope].
    apply (filter_imp (fun t => a < t)); [| now apply open_gt].
    intros. now rewrite Rmax_left by lra.
Qed.

Lemma held_is_C1 (g g' : R -> R) a :
  (forall x, is_derive g x (g' x)) -> (forall x, continuous g' x) -> g' a = 0 ->
  is_C1 (fun x => g (Rmax x a)).
Proof.
  intros slope smooth flat x. split; [eexists; now apply held_derivative with (g' := g') |].
  apply (continuous_ext (fun x => g' (Rmax x a))).
  - intro t. symmetry. now apply is_derive_unique, held_derivative.
  - apply (continuous_comp (fun x => Rmax x a) g'); [apply max_continuous | apply smooth].
Qed.
