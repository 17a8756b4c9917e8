(** * Theorem C: PGD in sharp games *)
From Theorycheck Require Export Methods Recursion.

Definition sharp_rate (lambda : vec) rate : vec := fun t => / lambda t + decay rate t.

(** The steps from T/2 to T have a sum that stays away from 0. *)
Definition steps_add_up lambda := exists alpha nu, regular lambda alpha nu /\ at_most alpha nu 1 0.

Lemma decay_pos p t : 0 < decay p t.
Proof. apply exp_pos. Qed.

Lemma o_times c {f g} : little_o f g -> little_o (fun t => c * f t) g.
Proof.
  intros F e E. pose proof (Rabs_pos c).
  late (F (e / (Rabs c + 1)) ltac:(apply Rdiv_lt_0_compat; lra)). intros t B.
  replace (e * g t) with ((Rabs c + 1) * (e / (Rabs c + 1) * g t)) by (field; lra).
  rewrite Rabs_mult. pose proof (Rabs_pos (f t)). nra.
Qed.

Lemma o_O_trans {f g h} : little_o f g -> big_O g h -> little_o f h.
Proof.
  intros F (c & C & G) e E. pose proof (Rdiv_lt_0_compat _ _ E C) as Share.
  late (F _ Share) G. intros t A B%abs_between.
  replace (e * h t) with (e / c * (c * h t)) by (field; lra). nra.
Qed.

Lemma one_scale : (fun _ => 1) = scale 0 0.
Proof. extensionality t. now rewrite scale_one. Qed.

(** ** What Assumption 1 says of 1/lambda + t^-m *)

Section Schedule.
  Variables (lambda : vec) (rate : R).
  Hypotheses (positive : eventually (fun t => 0 < lambda t)) (Rate : 0 < rate).
  Hypothesis admissible : assumption_1 lambda rate rate.
  Notation errors := (sharp_rate lambda rate).

  Lemma errors_pos : eventually (fun t => 0 < errors t).
  Proof. late (late_steps _ positive). intros t. pose proof (decay_pos rate t). unfold sharp_rate.
  lra. Qed.

  Lemma steps_vanish : vanishes (fun t => / lambda t).
  Proof.
    intros c C. late (summable_vanishes (proj1 (proj2 admissible)) (c * c) ltac:(nra)).
    intros t. rewrite <- pow_inv. no_abs; nra.
  Qed.

  Lemma errors_vanish : vanishes errors.
  Proof. exact (o_plus steps_vanish (decay_vanishes rate Rate)). Qed.

  Lemma errors_for_monotone : monotone lambda -> little_o errors (fun t => lambda t / INR t).
  Proof.
    intros Rising. destruct admissible as (_ & Squares & Drift). rewrite Rmin_left in Drift by lra.
    assert (Small : little_o (fun t => errors t / lambda t) (fun t => / INR t)).
    { apply falling_summable.
      - replace (fun t => errors t / lambda t) with
          (fun t => / lambda t ^ 2 + decay rate t / lambda t)
          by (extensionality t; unfold sharp_rate; rewrite <- pow_inv; lra).
        now apply summable_plus.
      - late Rising positive (next_round (late_steps _ positive)) (beyond 0). intros t Up L Step T.
        apply (Rinv_le_contravar _ _ L) in Up. pose proof (decay_pos rate (S t)).
        assert (decay rate (S t) <= decay rate t).
        { apply exp_le. rewrite S_INR. pose proof (ln_le (INR t) (INR t + 1)). nra. }
        unfold sharp_rate, Rdiv. nra.
      - late errors_pos positive. auto using Rlt_le, Rdiv_lt_0_compat. }
    intros c C. late (Small c C) errors_pos positive. intros t [_ B]%abs_between E L.
    apply -> div_le in B; [| assumption]. rewrite Rabs_pos_eq; lra.
  Qed.

  Lemma errors_steady {alpha nu} : exactly lambda alpha nu -> steady errors.
  Proof.
    intros (a & A & Steps)%exactly_inverse%exactly_steady.
    destruct (exactly_steady (exactly_decay rate)) as (b & B & Decay). exists (a + b).
    split; [lra |].
    late Steps Decay (in_the_window (late_steps _ positive)). intros T S D P t W I.
    specialize (S t W I). specialize (D t W I). pose proof (P t W). pose proof (P T ltac:(lia)).
    pose proof (decay_pos rate t). pose proof (decay_pos rate T). unfold sharp_rate. split; nra.
  Qed.

  Lemma reach {alpha nu} : exactly lambda alpha nu ->
    big_O (scale (1 + - alpha) (0 + - nu)) (fun t => INR t / lambda t).
  Proof. intros L. apply exactly_regular, (exactly_times exactly_t (exactly_inverse L)). Qed.

  (** A gap that a distance [h] controls, where [h] obeys the recursion (C) with the errors [e]. *)
  Lemma from_a_distance (f h e : vec) c :
    settles lambda h (fun t => c * h t) e -> vanishes e -> big_O f (fun t => h t + e t) ->
    (monotone lambda -> little_o e (fun t => lambda t / INR t) ->
     little_o f (fun t => lambda t / INR t)) /\
    (steps_add_up lambda -> big_O e errors -> big_O f errors).
  Proof.
    intros Settles Small Gap.
    pose proof (settles_to_zero lambda positive Settles (proj1 admissible) Small) as Zero. split.
    - intros Rising E. refine (O_o_trans Gap (o_plus _ E)).
      apply (settles_for_monotone lambda positive Settles Rising); [| assumption].
      refine (O_o_trans (O_by 1 _ _ _) (o_times (Rabs c) Zero)). destruct Settles as (B & _ & Pos).
      late Pos (Zero 1 Rlt_0_1). intros t [H _] [_ One]%abs_between. pose proof (Rabs_pos c).
      rewrite !Rabs_mult, (Rabs_pos_eq (h t)) by assumption. assert (0 <= Rabs c * h t) by nra. nra.
    - intros (alpha & nu & Regular%exactly_regular & Slow) E. refine (O_trans Gap (O_plus _ E)).
      apply (settles_for_steady lambda positive Settles _ (exactly_steady (exactly_inverse Regular))
               (errors_steady Regular) errors_pos); [| assumption].
      refine (o_O_trans (o_times c Zero) (O_trans _ (reach Regular))).
      rewrite one_scale. apply scale_O. unfold at_most in *. lra.
  Qed.
End Schedule.

Theorem theorem_C n m C lambda first x y Z nearest rate :
  run pgd n m C lambda first x y -> bounded n m C -> sharp n m C Z nearest rate ->
  0 < rate -> assumption_1 lambda rate rate ->
  (monotone lambda -> has_the_rate n m C lambda x) /\
  (steps_add_up lambda -> big_O (fun t => gap n m (C t) (x t)) (sharp_rate lambda rate)).
Proof.
  intros Played%pgd_plays Bounded (Inside & Nearest & mu & c & Mu & Pos & Sharp) Rate Admissible.
  pose proof (late_positive Played) as Positive. destruct (sizes Played) as [Rows Columns].
  set (h := fun t => dist2 n (nearest (x t)) (x t)).
  destruct (from_a_distance lambda rate Positive Admissible
              (fun t => gap n m (C t) (x t)) h (sharp_rate lambda rate) (/
                (2 * mu))) as [Mono Regular].
  - destruct (late_descent Played Bounded) as (K & Large & Descent).
    apply (settles_by_squares lambda Positive h _ mu (2 * K + 4 * c) Mu); [lra |].
    late (late_state Played) (next_round (late_state Played)) Descent Sharp.
    intros t (L%Rinv_0_lt_compat & X & _) (_ & X' & _) Step [Flat Steep].
    pose proof (decay_pos rate t). unfold sharp_rate. split; [apply dist2_nonneg |]. split; [lra |].
    destruct (Nearest _ X) as [In _]. specialize (Step _ (Inside _ In)).
    rewrite !pgd_divergence, <- pow_inv in Step. specialize (Flat _ In). specialize (Steep _ X).
    assert (h (S t) ^ 2 <= dist2 n (nearest (x t)) (x (S t)) ^ 2)
      by (apply pow_incr; split; [apply dist2_nonneg | now apply Nearest]).
    fold (h t) in Step, Steep. unfold Rdiv in *. set (eta := / lambda t) in *.
    assert (0 < eta * decay rate t /\ 0 < eta * eta) as [] by (split; nra). nra.
  - now apply errors_vanish.
  - destruct (late_norm Bounded) as (G & Large & Norm). apply (O_by (G * INR n + c)).
    late (late_state Played) Norm Sharp. intros t (L%Rinv_0_lt_compat & X & _) Small [Flat _].
    rewrite Rabs_pos_eq by now apply gap_nonneg. specialize (Flat _ (proj1 (Nearest _ X))).
    pose proof (gap_lipschitz n m Columns (C t) (x t) (nearest (x t))) as Lip.
    rewrite dist1_sym in Lip.
    pose proof (dist1_dist2 n (nearest (x t)) (x t)) as Far. fold (h t) in Far.
    pose proof (dist1_nonneg n (nearest (x t)) (x t)). assert (0 <= h t) by apply dist2_nonneg.
    assert (0 <= G * INR n) by (pose proof (pos_INR n); nra). pose proof (decay_pos rate t).
    assert (norm1 n m (C t) * dist1 n (nearest (x t)) (x t) <= G * (INR n * h t)) by nra.
    unfold sharp_rate. split; nra.
  - split; [intros Rising; now apply Mono, errors_for_monotone |].
    intros Steps. apply (Regular Steps), O_le. late (errors_pos lambda rate Positive).
    intros. rewrite Rabs_pos_eq; lra.
Qed.
