(** Sums over a row of K classes, and the shares that positive weights give. *)

Require Export Shape.

Notation "i ∈ K" := (1 <= i <= K)%nat (at level 70).

(** * Sums *)

Lemma total_le K g h : (forall k, k ∈ K -> g k <= h k) -> total K g <= total K h.
Proof.
  induction K; intro each; simpl; [lra |].
  apply Rplus_le_compat; [apply IHK; intros |]; apply each; lia.
Qed.

Lemma total_ext K g h : (forall k, k ∈ K -> g k = h k) -> total K g = total K h.
Proof. intro each. apply Rle_antisym; apply total_le; intros k ->%each; lra. Qed.

Lemma total_plus K g h : total K (fun k => g k + h k) = total K g + total K h.
Proof. induction K; simpl; lra. Qed.

Lemma total_scale K a g : total K (fun k => a * g k) = a * total K g.
Proof. induction K; simpl; [| rewrite IHK]; ring. Qed.

Lemma total_constant K a : total K (fun _ => a) = INR K * a.
Proof. induction K; [simpl | rewrite S_INR; simpl; rewrite IHK]; ring. Qed.

Lemma total_same K j g : j ∈ K -> total K (fun k => same j k * g k) = g j.
Proof.
  induction K; intro class; [lia |]. simpl. unfold same at 2.
  destruct (Nat.eq_dec j (S K)) as [-> |].
  - rewrite (total_ext _ _ (fun _ => 0)), total_constant; [ring |].
    intros k ?. unfold same. destruct Nat.eq_dec; [lia | ring].
  - rewrite IHK by lia. ring.
Qed.

Lemma one_term K g i : i ∈ K -> (forall k, k ∈ K -> 0 <= g k) -> g i <= total K g.
Proof.
  intros class each. rewrite <- (total_same K i g class). apply total_le. intros k ?%each.
  unfold same. destruct Nat.eq_dec; lra.
Qed.

Lemma total_positive K g : (1 <= K)%nat -> (forall k, 0 < g k) -> 0 < total K g.
Proof.
  intros ? each. apply Rlt_le_trans with (g K); [trivial |].
  apply one_term; [lia | left; trivial].
Qed.

(** * The largest logit *)

Lemma top_is_class K xs : (1 <= K)%nat -> top K xs ∈ K.
Proof.
  intro. enough (1 <= top K xs <= max 1 K)%nat by lia. clear.
  induction K; cbn [top]; [| destruct Rle_dec]; lia.
Qed.

Lemma top_is_largest K xs i : i ∈ K -> xs i <= xs (top K xs).
Proof.
  induction K; intro class; [lia |]. simpl.
  destruct (Nat.eq_dec i (S K)) as [-> |]; [| specialize (IHK ltac:(lia))]; destruct Rle_dec; lra.
Qed.

Lemma largest_shift K xs t : largest K (fun k => xs k + t) = largest K xs + t.
Proof.
  unfold largest. do 2 f_equal. induction K; simpl; [trivial |].
  rewrite IHK. do 2 destruct Rle_dec; trivial; lra.
Qed.

(** * Shares *)

Lemma share_scale K a g h i :
  a <> 0 -> total K g <> 0 -> (forall k, h k = a * g k) -> share K h i = share K g i.
Proof.
  intros ? ? scaled. unfold share.
  rewrite (total_ext K h (fun k => a * g k)), total_scale, scaled by trivial. now field.
Qed.

Section Shares.
  Variables (K : nat) (weight : nat -> R).
  Hypotheses (classes : (1 <= K)%nat) (positive : forall k, 0 < weight k).

  Let sum_positive := total_positive K weight classes positive.

  Lemma share_positive i : 0 < share K weight i.
  Proof. now apply Rdiv_lt_0_compat. Qed.

  Lemma shares_sum_to_one : total K (share K weight) = 1.
  Proof.
    rewrite (total_ext K _ (fun k => / total K weight * weight k)), total_scale; [field; lra |].
    intros. apply Rmult_comm.
  Qed.

  Lemma share_monotone i j : weight i <= weight j -> share K weight i <= share K weight j.
  Proof. apply Rmult_le_compat_r. left. now apply Rinv_0_lt_compat. Qed.

  Lemma share_rises i j : weight i < weight j -> share K weight i < share K weight j.
  Proof. now apply Rmult_lt_compat_r, Rinv_0_lt_compat. Qed.
End Shares.

Lemma softmax_ignores_shift K xs zs t i :
  (1 <= K)%nat -> (forall k, zs k = xs k + t) -> p_exact K zs i = p_exact K xs i.
Proof.
  intros classes shifted. apply share_scale with (a := exp t).
  - apply Rgt_not_eq, exp_pos.
  - apply Rgt_not_eq, total_positive; [trivial | intro; apply exp_pos].
  - intro k. rewrite shifted, exp_plus. ring.
Qed.

(** * The plain form, for logits in a range *)

Lemma plain_relative_error K xs n a b i :
  Nat.Even n -> i ∈ K -> (forall k, k ∈ K -> a <= xs k <= b) ->
  Rabs (p K xs n i / p_exact K xs i - 1) <= ratio n a / ratio n b - 1.
Proof.
  intros even class range. unfold p, p_exact, share.
  set (W := total K (fun k => f n (xs k))). set (E := total K (fun k => exp (xs k))).
  assert (0 < E) by (apply total_positive; [lia | intro; apply exp_pos]).
  assert (0 < ratio n b) by (apply Rmult_lt_0_compat; [apply exp_pos | now apply even_positive]).
  assert (forall k, k ∈ K -> ratio n b <= ratio n (xs k) <= ratio n a) as each.
  { intros k [? ?]%range. split; now apply even_ratio_never_rises. }
  assert (ratio n b <= W / E <= ratio n a) as mean.
  { split; [apply -> Rle_div_r | apply <- Rle_div_l]; trivial; unfold E; rewrite <- total_scale;
      apply total_le; intros k ?%each; rewrite f_by_ratio; pose proof (exp_pos (xs k)); nra. }
  assert (0 < W) by (apply total_positive; [lia | intro; now apply even_positive]).
  pose proof (exp_pos (xs i)). specialize (each i class).
  replace (_ / (_ / E)) with (ratio n (xs i) / (W / E)) by (rewrite f_by_ratio; field; lra).
  assert (ratio n (xs i) / (W / E) * (W / E) = ratio n (xs i)) by (field; lra).
  assert (ratio n a / ratio n b * ratio n b = ratio n a) by (field; lra).
  set (found := ratio n (xs i) / (W / E)) in *. set (worst := ratio n a / ratio n b) in *.
  assert (0 < found) by nra. assert (found <= worst) by nra.
  assert (ratio n b <= found * ratio n a) by nra. assert (1 <= found * worst) by nra.
  apply Rabs_le. pose proof (pow2_ge_0 (found - 1)). split; nra.
Qed.

(** * The gradient of the loss *)

Lemma with_own_logit xs j k : with_logit xs j (xs j) k = xs k.
Proof. unfold with_logit. now destruct Nat.eq_dec as [-> |]. Qed.

Lemma weight_partial n xs j k :
  (1 <= n)%nat ->
  is_derive (fun h => f n (with_logit xs j h k)) (xs j) (same j k * f (n - 1) (xs k)).
Proof.
  intro. unfold with_logit, same. destruct Nat.eq_dec as [-> |].
  - rewrite Rmult_1_l. now apply f_derivative_lowers.
  - auto_derive; [trivial | ring].
Qed.

Lemma total_derivative K (g : R -> nat -> R) g' x :
  (forall k, is_derive (fun h => g h k) x (g' k)) ->
  is_derive (fun h => total K (g h)) x (total K g').
Proof.
  intro each. induction K; simpl; [now auto_derive |].
  exact (is_derive_plus _ _ x _ _ IHK (each (S K))).
Qed.

Lemma log_quotient_derivative (u v : R -> R) u' v' x :
  is_derive u x u' -> is_derive v x v' -> 0 < u x -> 0 < v x ->
  is_derive (fun h => - ln (u h / v h)) x (v' / v x - u' / u x).
Proof.
  intros du dv ? ?. auto_derive.
  - repeat split; [now exists u' | now exists v' | lra | now apply Rdiv_lt_0_compat].
  - change (fun t : R => u t) with u. change (fun t : R => v t) with v.
    rewrite (is_derive_unique _ _ _ du), (is_derive_unique _ _ _ dv). field. lra.
Qed.

Lemma loss_gradient K xs n j y :
  Nat.Even n -> (2 <= n)%nat -> j ∈ K ->
  is_derive (fun h => - ln (p K (with_logit xs j h) n y)) (xs j)
    (f (n - 1) (xs j) / total K (fun k => f n (xs k)) - same j y * f (n - 1) (xs y) / f n (xs y)).
Proof.
  intros even order class. assert (1 <= n)%nat as lower by lia.
  pose proof (total_derivative K _ _ _ (fun k => weight_partial n xs j k lower)) as sum.
  rewrite (total_same K j (fun k => f (n - 1) (xs k)) class) in sum.
  pose proof (log_quotient_derivative _ _ _ _ _ (weight_partial n xs j y lower) sum) as loss.
  cbv beta in loss. rewrite with_own_logit, (total_ext K _ (fun k => f n (xs k))) in loss
    by (intros; now rewrite with_own_logit).
  apply loss; [| apply total_positive; [lia | intro]]; now apply even_positive.
Qed.
