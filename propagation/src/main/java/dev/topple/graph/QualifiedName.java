package dev.topple.graph;

import java.util.ArrayList;
import java.util.List;

/** A name cut before its closing {@code @namespace}, which stays at the end of its children's names. */
public record QualifiedName(String stem, String namespace) {
    public static QualifiedName of(String name) {
        int at = name.lastIndexOf('@');
        return at < 0 ? new QualifiedName(name, "") : new QualifiedName(name.substring(0, at), name.substring(at));
    }

    /** {@code db@ns} has {@code db.t@ns}. The namespaces must be equal, so {@code db} does not have it. */
    public boolean hasChild(String name, String separator) {
        return name.length() >= stem.length() + separator.length() + namespace.length()
                && name.startsWith(stem)
                && name.startsWith(separator, stem.length())
                && name.endsWith(namespace)
                && (!namespace.isEmpty() || name.indexOf('@') < 0);
    }

    /** The names that have this one as a child, the shortest {@code limit} of them. */
    public List<String> parents(String separator, int limit) {
        List<String> parents = new ArrayList<>();
        for (int end = stem.indexOf(separator, 1);
                end > 0 && parents.size() < limit;
                end = stem.indexOf(separator, end + 1)) {
            parents.add(stem.substring(0, end) + namespace);
        }
        return parents;
    }
}
