package dev.topple.model.type;

import java.util.List;
import java.util.Locale;

/** What an attribute may hold. */
public sealed interface DataType {
    /** The types that Atlas has built in. */
    enum Primitive implements DataType {
        BOOLEAN,
        BYTE,
        SHORT,
        INT,
        LONG,
        FLOAT,
        DOUBLE,
        BIGINTEGER,
        BIGDECIMAL,
        STRING,
        DATE;

        public String typeName() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    record EnumOf(String typeName, List<String> values, List<Long> ordinals) implements DataType {}

    record StructOf(String typeName) implements DataType {}

    record ReferenceTo(String typeName) implements DataType {}

    record ArrayOf(DataType element) implements DataType {}

    record MapOf(DataType value) implements DataType {}
}
