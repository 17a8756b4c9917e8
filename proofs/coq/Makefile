# `make` checks every file with Coq, and prints the axioms that the theorems rest on.
# It fails unless they are among the four of the standard library's real numbers and classical logic.
STANDARD = (Classical_Prop.)?classic|ClassicalDedekindReals.sig_(forall|not)_dec|(FunctionalExtensionality.)?functional_extensionality_dep
SOURCES = $(filter-out Assumptions.v,$(wildcard *.v))
COQ = coqc -q -w -ambiguous-paths -Q . Theorycheck

check: $(SOURCES:.v=.vo)
	@$(COQ) Assumptions.v > assumptions.txt
	@echo "Axioms:"
	@grep -Eo '^[^ ]+' assumptions.txt | grep -vx 'Axioms:' | sort -u | tee axioms.txt
	@! grep -Evx '$(STANDARD)' axioms.txt || (echo "These are not standard." && false)
	@! grep -Enw 'Admitted|admit|Axiom|Parameter|Conjecture' *.v
	@echo "Coq has checked every theorem."

%.vo: %.v
	$(COQ) $<

.depend: $(SOURCES)
	@coqdep -Q . Theorycheck $^ > $@

include .depend

clean:
	rm -f *.vo *.vok *.vos *.glob .*.aux .*.cache .depend assumptions.txt axioms.txt

.PHONY: check clean
