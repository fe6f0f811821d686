package dev.topple.settings;

import static java.util.stream.Collectors.toMap;

import com.google.common.base.Ascii;
import com.google.common.base.CaseFormat;
import dev.topple.model.type.Spelling;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Settings as variables: {@code limits.splitWait} is {@code TOPPLE_LIMITS_SPLIT_WAIT}. */
final class Environment {
    private static final String PREFIX = "TOPPLE_";

    private Environment() {}

    static String variable(String key) {
        return PREFIX
                + CaseFormat.LOWER_CAMEL.to(CaseFormat.UPPER_UNDERSCORE, key).replace('.', '_');
    }

    /** Other variables with the prefix are left alone unless they look like a slip: Kubernetes sets many for a service named topple. */
    static List<Given> read(Map<String, String> variables) {
        Map<String, String> keys = Setting.all().keySet().stream().collect(toMap(Environment::variable, key -> key));
        List<Given> values = new ArrayList<>();
        new TreeMap<>(variables).forEach((name, text) -> {
            String key = keys.containsKey(name) ? keys.get(name) : familyKey(name);
            if (key != null && !text.isBlank()) {
                values.add(Given.flat(key, text, name));
            } else if (key == null
                    && name.startsWith(PREFIX)
                    && Spelling.closest(name, keys.keySet(), 2).isPresent()) {
                throw new SettingsException(
                        "Cannot read the environment: there is " + Spelling.unknown("setting", name, keys.keySet()));
            }
        });
        return values;
    }

    private static @Nullable String familyKey(String name) {
        for (String family : Setting.FAMILIES) {
            if (name.startsWith(variable(family))) {
                String rest = Ascii.toLowerCase(name.substring(variable(family).length()));
                return family
                        + switch (family) {
                            case Setting.KAFKA -> rest.replace('_', '.');
                            case Setting.TOKENS -> rest.replaceFirst("_(role|secret)$", ".$1");
                            default -> rest;
                        };
            }
        }
        return null;
    }
}
