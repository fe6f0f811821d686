package dev.topple.http;

/** Who sent a request. The name becomes the {@code user} of their commands. */
record Caller(String name, boolean admin) {}
