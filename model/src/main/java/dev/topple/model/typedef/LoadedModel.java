package dev.topple.model.typedef;

import dev.topple.model.type.Model;
import java.util.List;

/** A model, with the definitions and patches that made it. */
public record LoadedModel(Model model, List<Definition> definitions, List<PatchOutcome> patches) {}
