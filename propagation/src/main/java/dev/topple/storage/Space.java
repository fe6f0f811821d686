package dev.topple.storage;

/** The first byte of every stored key says what it holds. These letters are part of the stored format. */
public enum Space {
    /** Entities and their links, grouped by the first twelve bytes of the guid. */
    NODES('E'),
    /** Attributes, grouped as the entities are. They stand apart so that a link or a delete never rewrites them. */
    BODIES('A'),
    /** Names and tombstones, grouped by their first two segments. */
    NAMES('N'),
    /** The same for Trino, whose names have one more segment. */
    CATALOG_NAMES('T'),
    CASCADES('C'),
    CASCADE_MEMBERS('M'),
    HELD_CASCADES('H'),
    /** The shells that soft-deleted entities still link to. */
    LINKED_SHELLS('G'),
    COMMAND_RESULTS('R'),
    /** What a command in progress has still to do. */
    COMMAND_QUEUES('Q'),
    SPLIT_MESSAGES('S'),
    SPLIT_PARTS('P'),
    CLOCK('K'),
    POSITIONS('O'),
    LOST_RANGES('L'),
    /** The alerts that last until they are cleared, other than lost ranges. */
    ALERTS('W'),
    /** One record, which is no page: where the service's graph stands in the journal. */
    BOOKMARK('Z'),
    /** During a rebuild, what consumers have been told. */
    ANNOUNCED('X'),
    /** What backfills have sent in full. */
    COVERED_SCOPES('V'),
    /** Journal records that release 0.1.0 had received and not yet applied, by offset. */
    BACKLOG('B'),
    SYMBOLS('Y'),
    /** Every page of a group but its first. */
    FURTHER_PAGES('+');

    private final byte letter;

    Space(char letter) {
        this.letter = (byte) letter;
    }

    /** Starts the key of a group in this space. */
    public Encoder key(int expectedSize) {
        return new Encoder(1 + expectedSize).octet(letter);
    }

    /** The key of the space's only group, and the prefix of all its groups. */
    public byte[] group() {
        return new byte[] {letter};
    }
}
