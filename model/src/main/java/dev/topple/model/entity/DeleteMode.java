package dev.topple.model.entity;

/** How an entity goes. */
public enum DeleteMode {
    /** Its name is freed, and it can be restored. */
    SOFT,
    /** It is removed with its links. */
    HARD
}
