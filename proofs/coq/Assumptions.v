(** The results of this library. `make` prints the axioms that they rest on. *)
From Theorycheck Require Import Refutation TheoremD Export.

Definition results := (
  value_exists, pgd_run_exists, hedge_run_exists, pgd_plays, hedge_plays,
  hedge_is_the_mirror_step, the_mirror_step_is_hedge,
  theorem_1_fails_for_pgd, theorem_1_fails_for_hedge,
  lemma_1, lemma_3, lemma_4,
  inequality_A, @theorem_A, theorem_A_density,
  theorem_B, theorem_C, theorem_D, inequality_E, theorem_E,
  saddle_sound, exported).

Print Assumptions results.
