package dev.topple.api;

import dev.topple.operation.Absence;
import java.util.List;

/** A verdict for each document, in their order. */
public record ReconcileView(List<Absence.Verdict> verdicts) {}
