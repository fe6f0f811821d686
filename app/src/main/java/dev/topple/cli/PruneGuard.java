package dev.topple.cli;

import dev.topple.model.command.Scope;
import org.jspecify.annotations.Nullable;

/**
 * Counts what a prune would take from one part of a source, and objects if that is so much that the part may only be
 * hidden, or the source may be the wrong one.
 */
final class PruneGuard {
    /** The parts that are guarded, each with the share of its members that may go. */
    enum Level {
        READ("source", "tables", 20),
        CATALOG("catalog", "tables", 20),
        CATALOG_SCHEMAS("catalog", "schemas", 50),
        SCHEMA("schema", "tables", 50),
        DATABASE("database", "tables", 50),
        TABLE("table", "columns", 50);

        private final String noun;
        private final String members;
        private final int maxPercent;

        Level(String noun, String members, int maxPercent) {
            this.noun = noun;
            this.members = members;
            this.maxPercent = maxPercent;
        }

        /** The metastore's tables are read as they are, but Trino may leave names out of a listing. */
        boolean isTrinos() {
            return this != READ && this != DATABASE;
        }
    }

    /** A catalog, schema, database or table, with the scope of its members. */
    record Part(Level level, Scope members) {
        /** As in {@code the schema lake.sales@prod}. */
        String describe() {
            return "the " + level.noun + " "
                    + members.prefix().substring(0, members.prefix().length() - 1) + members.suffix();
        }
    }

    private static final String CURE =
            " Check the source, list them with --dry-run, and give --force if that is right.";

    private final Level level;
    private int known;
    private int listed;
    private int lost;

    PruneGuard(Level level) {
        this.level = level;
    }

    /** Counts members that the graph has, of which the source lists {@code stillListed}. */
    void count(int members, int stillListed) {
        known += members;
        listed += stillListed;
    }

    void lose() {
        lost++;
    }

    /**
     * Null if the loss is plausible. A single member may always go while the source lists another, so that a drop from
     * a small part needs no operator. A Hive database may also lose its only table, since nothing filters the metastore.
     *
     * @param part as in {@code the schema lake.sales@prod}
     */
    @Nullable
    String objection(String part) {
        if (lost > 0 && listed == 0 && level.isTrinos()) {
            return "Cannot prune " + part + ": Trino lists none of its " + known + " " + level.members + "." + CURE;
        }
        boolean plausible = 100L * lost <= (long) level.maxPercent * known
                || (lost == 1 && (listed > 0 || level == Level.DATABASE));
        return plausible
                ? null
                : "Cannot prune " + part + ": " + lost + " of " + known + " " + level.members
                        + " would go, which is more than " + level.maxPercent + "%." + CURE;
    }
}
