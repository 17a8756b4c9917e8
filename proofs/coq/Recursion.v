(** * Two recursions for a distance, and the rates that they give *)
From Theorycheck Require Export TheoremA.

(** Lemma 3. *)
Lemma lemma_3 h h' step theta : 0 <= h -> 0 <= step -> 0 <= theta ->
  h' ^ 2 <= h ^ 2 - 2 * step * h + step * theta -> h' <= Rmax (h - step / 2) (theta + step / 2).
Proof.
  intros H S T Step. pose proof (pow2_ge_0 h'). destruct (Rle_dec h theta).
  - eapply Rle_trans; [| apply Rmax_r]. assert (h' ^ 2 <= (theta + step / 2) ^ 2) by nra. nra.
  - eapply Rle_trans; [| apply Rmax_l]. assert (h' ^ 2 <= h ^ 2 - step * h) by nra.
    assert (step <= h) by nra. assert (h' ^ 2 <= (h - step / 2) ^ 2) by nra. nra.
Qed.

Section Rates.
  Variable lambda : vec.
  Hypothesis positive : eventually (fun t => 0 < lambda t).
  Let steps := span (fun t => / lambda t).

  Lemma late_steps : eventually (fun t => 0 < / lambda t).
  Proof. late positive. auto with real. Qed.

  (** Over any stretch, [h] forgets its start and comes down to the errors [e]. *)
  Definition settles (h memory e : vec) := exists B, 0 < B /\ eventually (fun N =>
    0 <= h N /\ forall k W, 0 <= W -> (forall i, (i < k)%nat -> e (N + i)%nat <= W) ->
      (h (N + k)%nat - B * W) * steps N k <= memory N * h N).

  Lemma steps_nonneg : eventually (fun N => forall k, 0 <= steps N k).
  Proof. late (from_now_on late_steps). intros N H k. apply sum_nonneg. intros. apply Rlt_le, H.
  lia. Qed.

  (** The recursion (C). *)
  Lemma settles_by_squares h e mu c : 0 < mu -> 0 < c ->
    eventually (fun t => 0 <= h t /\ / lambda t <= e t /\
      h (S t) ^ 2 <= h t ^ 2 - 2 * mu * h t / lambda t + c * e t / lambda t) ->
    settles h (fun t => / (2 * mu) * h t) e.
  Proof.
    intros Mu C Step. set (B := c / mu + mu / 2). pose proof (Rdiv_lt_0_compat _ _ C Mu).
    exists B. split; [unfold B; lra |].
    late (from_now_on Step) (from_now_on late_steps) steps_nonneg.
    intros N Steps Pos Sums. split; [now apply Steps |]. intros k W Nonneg Errors.
    assert (Unrolled : h (N + k)%nat <= Rmax (h N - mu / 2 * steps N k) (B * W)).
    { induction k; [rewrite Nat.add_0_r; cbn; no_max; lra |].
      specialize (IHk ltac:(auto)). specialize (Errors k (le_n _)). unfold steps in *.
      rewrite span_next, Nat.add_succ_r.
      destruct (Steps (N + k)%nat) as (Here & Small & Next); [lia |].
      specialize (Pos (N + k)%nat ltac:(lia)). set (t := (N + k)%nat) in *.
      assert (h (S t) <= Rmax (h t - mu * / lambda t / 2)
        (c / mu * e t + mu * / lambda t / 2)) as One.
      { apply lemma_3; [assumption | nra | nra |].
        replace (mu * / lambda t * (c / mu * e t)) with (c * e t * / lambda t * (mu * / mu)) by lra.
        rewrite Rinv_r; lra. }
      assert (c / mu * e t + mu * / lambda t / 2 <= B * W) by (unfold B; nra).
      assert (0 < mu * / lambda t) by nra. clear Next. no_max; lra. }
    specialize (Sums k). assert (0 <= B * W) by (unfold B; nra).
    rewrite Rmult_assoc, (Rmult_comm (/ _)). apply le_div; [lra |].
    pose proof (pow2_ge_0 (h N - mu * steps N k)). assert (0 <= mu * steps N k) by nra. no_max; nra.
  Qed.

  (** The contraction (D), a form of Chung's lemma. *)
  Lemma settles_by_contraction h e mu c : 0 < mu -> 0 < c -> vanishes (fun t => / lambda t) ->
    eventually (fun t => 0 <= h t /\ h (S t) <= h t - mu * h t / lambda t + c * e t / lambda t) ->
    settles h (fun _ => / mu) e.
  Proof.
    intros Mu C Short Step. exists (c / mu). pose proof (Rdiv_lt_0_compat _ _ C Mu).
    split; [assumption |].
    late (from_now_on Step) (from_now_on late_steps) steps_nonneg
         (from_now_on (Short _ (Rinv_0_lt_compat _ Mu))).
    intros N Steps Pos Sums Small. destruct (Steps N (le_n _)) as [Start _]. split; [assumption |].
    intros k W Nonneg Errors. set (level := c / mu * W).
    assert (Level : 0 <= level /\ mu * level = c * W) by (unfold level; split; [nra | field; lra]).
    assert (Unrolled : (h (N + k)%nat - level) * (1 + mu * steps N k) <= h N).
    { induction k; [rewrite Nat.add_0_r; cbn; lra |].
      specialize (IHk ltac:(auto)). specialize (Errors k (le_n _)). specialize (Sums k).
      unfold steps in *. rewrite span_next, Nat.add_succ_r.
      destruct (Steps (N + k)%nat) as (_ & Next); [lia |].
      specialize (Pos (N + k)%nat ltac:(lia)). specialize (Small (N + k)%nat ltac:(lia)).
      set (t := (N + k)%nat) in *. set (so_far := span _ N k) in *.
      rewrite Rabs_pos_eq in Small by lra. unfold Rdiv in Next. set (eta := / lambda t) in *.
      assert (0 < mu * eta <= 1) by (pose proof (Rinv_r mu); split; nra).
      assert (c * e t * eta <= mu * level * eta) by (apply Rmult_le_compat_r; nra).
      assert (Shrinks : h (S t) - level <= (1 - mu * eta) * (h t - level)) by lra.
      assert (0 <= mu * so_far) by nra. destruct (Rle_dec (h t) level).
      - assert (h (S t) - level <= 0) by nra. nra.
      - eapply Rle_trans; [apply Rmult_le_compat_r; [lra | apply Shrinks] |].
        assert ((1 - mu * eta) * (1 + mu * (so_far + eta)) <= 1 + mu * so_far) by nra. nra. }
    specialize (Sums k). rewrite (Rmult_comm (/ _)). apply le_div; [assumption |].
    assert (0 <= mu * steps N k) by nra. destruct (Rle_dec (h (N + k)%nat) level); nra.
  Qed.

  Section Consequences.
    Context {h memory e : vec} (settling : settles h memory e).

    Lemma settles_to_zero : ~ summable (fun t => / lambda t) -> vanishes e -> vanishes h.
    Proof.
      destruct settling as (B & Pos & Settles). intros Long Small c C.
      assert (W : 0 < c / (2 * B)) by (apply Rdiv_lt_0_compat; lra).
      assert (Start : eventually (fun N => eventually (fun t => Rabs (h t) <= c * 1))).
      { late (from_now_on Settles) (from_now_on (Small _ W)) (from_now_on late_steps)
             (from_now_on steps_nonneg).
        intros N Here Errors Steps Sums.
        destruct (diverges Long N (Rabs (2 * (memory N * h N) / c))) as [k Far].
        replace (span _ N k) with (steps N k) in Far
          by (apply sum_ext; intros; symmetry; apply Rabs_pos_eq, Rlt_le, Steps; lia).
        exists (N + k)%nat. intros t T. rewrite Rabs_pos_eq by (apply Here; lia).
        replace t with (N + (k + (t - (N + k))))%nat by lia. set (l := (t - (N + k))%nat).
        assert (steps N k <= steps N (k + l)).
        { unfold steps. rewrite span_split. specialize (Sums (N + k)%nat ltac:(lia) l).
          unfold steps in Sums. lra. }
        assert (Bound :
          (h (N + (k + l))%nat - B * (c / (2 * B))) * steps N (k + l) <= memory N * h N).
        { apply Here; [lia | lra |]. intros i _. specialize (Errors (N + i)%nat ltac:(lia)).
          apply abs_between in Errors. lra. }
        replace (B * _) with (c / 2) in Bound by (field; lra).
        assert (0 < steps N (k + l) /\ 2 * (memory N * h N) / c <= steps N (k + l)) as [? ?%div_le]
          by (revert Far; no_abs; lra); [nra | assumption]. }
      destruct Start as [N H]. exact (H N (le_n _)).
    Qed.

    Lemma settles_for_monotone : monotone lambda -> vanishes (fun t => memory t * h t) ->
      little_o e (fun t => lambda t / INR t) -> little_o h (fun t => lambda t / INR t).
    Proof.
      destruct settling as (B & Pos & Settles). intros Rising Forgets Small c C.
      assert (W : 0 < c / (4 * B)) by (apply Rdiv_lt_0_compat; lra). given (after 2).
      late (in_the_window Settles) (in_the_window (Small _ W)) (in_the_window positive)
           (in_the_window (monotone_later Rising)) (in_the_window (Forgets (c / 6) ltac:(lra))).
      intros T Here Errors L Later Memory Two.
      destruct (halves T Two) as (N & k & (E & Win & K) & Third).
      rewrite Rabs_pos_eq by (apply Here; lia). assert (0 < INR T) by (apply lt_0_INR; lia).
      pose proof (L T ltac:(lia)) as Last. set (rate := lambda T / INR T).
      assert (Rate : 0 < rate /\ rate * INR T = lambda T)
        by (unfold rate; split; [now apply Rdiv_lt_0_compat | field; lra]).
      assert (Long : INR k * / lambda T <= steps N k).
      { apply sum_at_least. intros i I. apply Rinv_le_contravar; [apply L | apply Later]; lia. }
      assert (Bound :
        (h (N + k)%nat - B * (c / (4 * B) * (2 * rate))) * steps N k <= memory N * h N).
      { apply Here; [assumption | nra |]. intros i I.
        assert (Inside : (T <= 2 * (N + i))%nat) by lia.
        eapply Rle_trans; [apply Rle_abs |]. eapply Rle_trans; [now apply Errors |].
        apply Rmult_le_compat_l; [lra |]. specialize (Later _ Inside T ltac:(lia)).
        apply window_real in Inside. apply div_le; nra. }
      replace (B * _) with (c / 2 * rate) in Bound by (field; lra). rewrite <- E in Bound.
      specialize (Memory N Win). apply abs_between in Memory. apply div_le in Long; [| assumption].
      assert (1 <= 3 * rate * steps N k) by (apply Rmult_le_reg_r with (INR T); nra).
      assert (0 < steps N k) by nra. apply Rmult_le_reg_r with (steps N k); nra.
    Qed.

    (** By induction from T/2 to T. *)
    Lemma settles_for_steady g : steady (fun t => / lambda t) -> steady g ->
      eventually (fun t => 0 < g t) -> little_o memory (fun t => INR t / lambda t) ->
      big_O e g -> big_O h g.
    Proof.
      destruct settling as (B & Pos & Settles).
      intros (a & A & Even) (b & Big & Steady) Target Forgets (c & C & Errors).
      set (q := / (6 * a * a * b)).
      assert (Q : 0 < q) by (apply Rinv_0_lt_compat; repeat apply Rmult_lt_0_compat; lra).
      assert (Halving :
        eventually (fun T => 0 <= h T /\ 0 < g T /\ exists N, (T <= 2 * N /\ N < T)%nat /\
        g N <= b * g T /\ h T <= B * (c * b) * g T + / (2 * b) * h N)).
      { given (after 2). given Target. given late_steps.
        late (in_the_window Settles) (in_the_window Errors) Even Steady (in_the_window
          (Forgets q Q)).
        intros T Here Small Steps Near Memory Step G Two.
        destruct (halves T Two) as (N & k & (E & Win & K) & Third).
        split; [apply Here; lia |]. split; [assumption |]. exists N. split; [lia |].
        split; [apply Near; lia |]. destruct (Here N Win) as [Start Bound].
        specialize (Bound k (c * (b * g T)) ltac:(apply Rlt_le; repeat apply Rmult_lt_0_compat;
          lra)).
        rewrite <- E in Bound. lapply Bound; [clear Bound; intros Bound |].
        - assert (Long : INR k * / lambda T <= a * steps N k).
          { unfold steps, span. rewrite sum_times. apply sum_at_least. intros i I.
            apply Steps; lia. }
          pose proof (lt_0_INR k K). assert (0 < steps N k) by nra.
          assert (INR N / lambda N <= 3 * a * a * steps N k).
          { destruct (Steps N Win ltac:(lia)). pose proof (pos_INR N).
            pose proof (le_INR N T ltac:(lia)).
            apply Rle_trans with (INR N * (a * / lambda T)); [unfold Rdiv; nra |].
            assert (INR N * / lambda T <= 3 * (a * steps N k)) by nra. nra. }
          specialize (Memory N Win). apply abs_between in Memory.
          assert (memory N <= / (2 * b) * steps N k).
          { replace (/ (2 * b) * _) with (q * (3 * a * a * steps N k)) by (unfold q; field; lra).
            nra. }
          apply Rmult_le_reg_r with (steps N k); nra.
        - intros i I. specialize (Small (N + i)%nat ltac:(lia)). apply abs_between in Small.
          destruct (Near (N + i)%nat); [lia .. | nra]. }
      destruct Halving as [first Halving].
      set (K := Rmax (2 * (B * (c * b))) (largest (2 * first) (fun t => h t / g t))).
      apply (O_by K). exists first. intros T. induction T as [T IH] using lt_wf_ind. intros Late.
      destruct (Halving T Late) as (Nonneg & G & N & (Win & Before) & Near & Step).
      split; [lra |]. rewrite Rabs_pos_eq by assumption.
      destruct (lt_dec T (2 * first)) as [Early |].
      - apply div_le; [assumption |]. eapply Rle_trans; [| apply Rmax_r].
        now apply (largest_ge _ (fun t => h t / g t)).
      - destruct (IH N Before ltac:(lia)) as [_ [_ Earlier]%abs_between].
        assert (2 * (B * (c * b)) <= K) by apply Rmax_l.
        assert (0 < B * (c * b)) by (repeat apply Rmult_lt_0_compat; lra).
        assert (h N / (2 * b) <= K * g T / 2) by (apply div_le; nra). nra.
    Qed.
  End Consequences.
End Rates.
