package dev.topple.backfill;

import static com.google.common.base.Preconditions.checkArgument;

import dev.topple.model.command.Scope;
import dev.topple.model.hook.Reference;

/** Names as the Hive hook and the Trino extractor spell them: {@code db.table.column@namespace}. */
public record QualifiedNames(String namespace) {
    public QualifiedNames {
        checkArgument(!namespace.isBlank(), "Cannot name entities: the namespace or instance is blank.");
    }

    public String of(String... path) {
        return String.join(".", path) + "@" + namespace;
    }

    public Reference reference(String typeName, String... path) {
        return Reference.byName(typeName, of(path));
    }

    /** All of a type below {@code path}, or in the whole namespace if it is empty. */
    public Scope under(String typeName, String... path) {
        return new Scope(typeName, path.length == 0 ? "" : String.join(".", path) + ".", "@" + namespace);
    }
}
