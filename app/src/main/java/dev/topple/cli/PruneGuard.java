package dev.topple.cli;

import com.google.common.base.Ascii;
import dev.topple.model.command.Scope;
import org.jspecify.annotations.Nullable;

/**
 * Counts what a prune would take from one part of a source, and objects if that is so much that the part may only be
 * hidden, or the source may be the wrong one.
 */
final class PruneGuard {
    /** The parts that are guarded, each with the share of its members that may go. */
    enum Level {
        READ(20, "tables", "more than 20%"),
        CATALOG(20, "tables", "more than 20%"),
        SCHEMA(50, "tables", "more than half"),
        DATABASE(50, "tables", "more than half"),
        TABLE(50, "columns", "more than half");

        private final int maxPercent;
        private final String members;
        private final String tooMuch;

        Level(int maxPercent, String members, String tooMuch) {
            this.maxPercent = maxPercent;
            this.members = members;
            this.tooMuch = tooMuch;
        }
    }

    /** A catalog, schema, database or table, with the scope of its members. */
    record Part(Level level, Scope members) {
        /** As in {@code the schema lake.sales@prod}. */
        String describe() {
            return "the " + Ascii.toLowerCase(level.name()) + " "
                    + members.prefix().substring(0, members.prefix().length() - 1) + members.suffix();
        }
    }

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
        boolean plausible = 100L * lost <= (long) level.maxPercent * known
                || (lost == 1 && (listed > 0 || level == Level.DATABASE));
        return plausible
                ? null
                : "Cannot prune " + part + ": " + lost + " of " + known + " " + level.members + " would go, which is "
                        + level.tooMuch
                        + ". Check the source, list them with --dry-run, and give --force if that is right.";
    }
}
