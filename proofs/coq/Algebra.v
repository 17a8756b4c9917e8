(** * Single steps of the arguments that are otherwise prose

    Each is named after its file in proofs/, which says where it is used. *)
From Theorycheck Require Import Sums.

Lemma barrier_weight w largest N : 0 < w -> 1 <= 2 * largest -> / w - / largest <= N ->
  1 <= w * (N + 2).
Proof.
  intros W L Gap. assert (1 / largest <= 2) by (apply div_le; lra). pose proof (Rinv_r w). nra.
Qed.

Lemma schedule_move z s : 0 < s <= 1 -> s <= z \/ Rmax (-1) (z - 2 * s) <= - s.
Proof. intros. no_max; lra. Qed.

Lemma smooth_quadratic root k : 1 <= root -> Rabs (root - k) <= / 2 ->
  64 / 100 * (root ^ 2 - k ^ 2) ^ 2 <= 4 * root ^ 2 * (root - k) ^ 2.
Proof.
  intros R Near%abs_between. assert (64 / 100 * (root + k) ^ 2 <= 4 * root ^ 2) by nra.
  pose proof (pow2_ge_0 (root - k)). nra.
Qed.

Lemma tents_exponents alpha beta : (1 - alpha) / 2 < beta < 1 - alpha ->
  1 - alpha - 2 * beta < 0 /\ 0 < 1 - alpha - beta.
Proof. lra. Qed.

Lemma hedge_sets_distance u x b : 0 < u -> 0 < b <= x ->
  u * (ln u - ln x) - u + x <= (u - x) ^ 2 / b.
Proof.
  intros U B. pose proof (ln_tangent x u ltac:(lra) U). pose proof (pow2_ge_0 (u - x)).
  assert (/ x <= / b) by (apply Rinv_le_contravar; lra).
  assert (u * ((u - x) / x) - u + x = (u - x) ^ 2 * / x) by (field; lra). nra.
Qed.

Lemma jumping_two_rounds x next jump : jump - Rabs (next - x) <= Rabs x + Rabs (jump - next).
Proof. no_abs; lra. Qed.

Lemma hoeffding_variance r mean square : square <= r * mean -> square - mean ^ 2 <= r ^ 2 / 4.
Proof. pose proof (pow2_ge_0 (r - 2 * mean)). lra. Qed.

Lemma periodic_sharp_together z : Rmax z 0 + Rmax (- z) 0 = Rabs z.
Proof. no_max; no_abs; lra. Qed.

Lemma power_laws_region alpha m :
  alpha <= 1 /\ 1 < 2 * alpha /\ 1 < alpha + m <-> Rmax (/ 2) (1 - m) < alpha <= 1.
Proof. no_max; lra. Qed.

Lemma pure_reply_falls eta K margin regret before next : 0 < eta -> K * eta < margin <= regret ->
  eta * regret <= before - next + K * eta ^ 2 -> next < before.
Proof. intros. nra. Qed.

Lemma small_steps_column a b x u : a <= b -> x <= 1 -> 0 <= u -> (x - u) * (b - a) <= b - a.
Proof. intros. nra. Qed.

Lemma stalling_step sigma d push : 0 <= d -> 0 <= push -> sigma * d ^ 2 <= push * d ->
  sigma * d <= push.
Proof. intros [D | <-] P H; nra. Qed.

Lemma stalling_covariance x : x * (1 - x) <= / 4.
Proof. pose proof (pow2_ge_0 (2 * x - 1)). lra. Qed.

Lemma theorem_f_progress push cost : 0 < cost ->
  let mass := push / (2 * cost) in push * mass - cost * mass ^ 2 = push ^ 2 / (4 * cost).
Proof. intros C mass. unfold mass. field. lra. Qed.

Lemma theorem_f_two_rounds y d now next change : 0 <= y <= 1 -> 0 <= change ->
  0 <= y * (now - d) + (1 - y) * (next + change) -> y * d - change <= Rmax now next.
Proof. intros. no_max; nra. Qed.

Lemma theorem_g_comparator l jensen old new other : 0 < l -> 0 <= other ->
  (new + l * other) / (1 + l) <= old + jensen -> new <= (1 + l) * (old + jensen).
Proof. intros L O H. apply -> div_le in H; nra. Qed.

Lemma tracking_recursion h stepped moved pull theta :
  stepped <= Rmax (h - pull / 2) (theta + pull / 2) -> 0 <= pull -> moved <= stepped + pull / 4 ->
  moved <= Rmax (h - pull / 4) (theta + pull).
Proof. intros. no_max; lra. Qed.
