package dev.topple.model.typedef;

/** What became of one patch. */
public record PatchOutcome(String file, String id, String action, String typeName, Status status, String detail) {
    /** A patch that is skipped or fails stops start-up, unless it is in a models folder. */
    public enum Status {
        APPLIED,
        /** Written for another version of the type, which has the patch's effect anyway. */
        ALREADY_IN_EFFECT,
        SKIPPED,
        FAILED
    }

    public boolean inEffect() {
        return status == Status.APPLIED || status == Status.ALREADY_IN_EFFECT;
    }
}
