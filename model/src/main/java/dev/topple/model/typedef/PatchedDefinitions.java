package dev.topple.model.typedef;

import com.fasterxml.jackson.databind.JsonNode;
import dev.topple.model.type.Model;

/** Reads the definitions that a running service gives out. They are complete, and have their patches in them. */
public final class PatchedDefinitions {
    private PatchedDefinitions() {}

    /** Throws a {@link ModelException} if a definition cannot be used. */
    public static Model compile(JsonNode typeDefs) {
        Definitions definitions = new Definitions();
        definitions.addAll(typeDefs);
        return new ModelCompiler(definitions).compile();
    }
}
