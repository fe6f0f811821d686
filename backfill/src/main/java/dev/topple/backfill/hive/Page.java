package dev.topple.backfill.hive;

/** The tables that one fetch reads. Its text form is a line of a printed plan. */
public sealed interface Page {
    /** Both ends are included. */
    record IdRange(long first, long last) implements Page {
        @Override
        public String toString() {
            return "TBL_ID BETWEEN " + first + " AND " + last;
        }
    }

    record Rows(long offset, int limit) implements Page {
        @Override
        public String toString() {
            return "LIMIT " + limit + " OFFSET " + offset;
        }
    }
}
