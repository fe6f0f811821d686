package dev.topple.model.type;

import java.util.Map;

/** The fields of a struct, by name. */
public record StructType(String name, Map<String, Attribute> fields) {}
