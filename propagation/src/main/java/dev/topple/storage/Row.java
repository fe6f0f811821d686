package dev.topple.storage;

/** A key and a value within a group. */
@SuppressWarnings("ArrayRecordComponent") // Rows are never compared.
public record Row(byte[] key, byte[] value) {}
