package dev.topple.cli;

import static java.util.stream.Collectors.toSet;

import com.google.common.base.Ascii;
import dev.topple.model.type.End;
import dev.topple.model.type.EntityType;
import dev.topple.rules.DeleteRules;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(description = "Show the types and their versions, each patch's outcome, and the rules in force.")
final class TypesCommand extends Subcommand {
    enum Format {
        TEXT,
        MERMAID
    }

    private record Arrow(String from, String rule, String via, String to) {}

    @Option(names = "--format", paramLabel = "text|mermaid", description = "mermaid draws the rules.")
    Format format = Format.TEXT;

    @Override
    int run(Setup setup, Terminal terminal) {
        List<Arrow> arrows = arrows(setup.rules());
        if (format == Format.MERMAID) {
            draw(arrows, terminal);
            return DONE;
        }
        terminal.print("Types");
        Table types = new Table();
        setup.model()
                .definitions()
                .forEach(type -> types.add(
                        type.name(),
                        type.version(),
                        Ascii.toLowerCase(type.category().name())));
        types.print(terminal);
        terminal.print("");
        terminal.print("Patches");
        Table patches = new Table();
        setup.model()
                .patches()
                .forEach(patch -> patches.add(
                        patch.file(),
                        patch.id(),
                        patch.action(),
                        patch.typeName(),
                        patch.status().name() + (patch.detail().isEmpty() ? "" : ": " + patch.detail())));
        patches.print(terminal);
        terminal.print("");
        terminal.print("Rules in force (fingerprint " + setup.rules().fingerprint() + "). Subtypes inherit them.");
        Table rules = new Table();
        arrows.forEach(arrow -> rules.add(arrow.from(), "-> " + arrow.to(), arrow.rule(), arrow.via()));
        rules.print(terminal);
        return DONE;
    }

    /** Each rule once, on the most general type that has it. */
    private static List<Arrow> arrows(DeleteRules rules) {
        List<Arrow> arrows = new ArrayList<>();
        for (EntityType type : rules.model().entityTypes().values()) {
            Set<Arrow> inherited = type.ancestors().stream()
                    .filter(ancestor -> !ancestor.equals(type.name()))
                    .flatMap(ancestor -> arrows(rules, ancestor, type.name()))
                    .collect(toSet());
            arrows(rules, type.name(), type.name())
                    .filter(arrow -> !inherited.contains(arrow) && !arrow.rule().equals("processor"))
                    .forEach(arrows::add);
        }
        // A type that the model lacks has the processors alone.
        arrows(rules, "*", "*").forEach(arrows::add);
        return arrows;
    }

    private static Stream<Arrow> arrows(DeleteRules rules, String typeName, String shownAs) {
        EntityType type = rules.model().find(typeName);
        List<End> renaming = type == null ? List.of() : type.endsWith(End.Trait.PROPAGATES_RENAME);
        return Stream.concat(
                rules.of(typeName).stream().map(rule -> new Arrow(shownAs, rule.name(), rule.via(), rule.targetType())),
                renaming.stream()
                        .map(end ->
                                new Arrow(shownAs, "propagateRename", end.role().kind(), end.farType())));
    }

    private static void draw(List<Arrow> arrows, Terminal terminal) {
        List<String> names = arrows.stream()
                .flatMap(arrow -> Stream.of(arrow.from(), arrow.to()))
                .distinct()
                .toList();
        terminal.print("flowchart LR");
        names.forEach(name -> terminal.print(
                "  t" + names.indexOf(name) + "[\"" + name.replaceAll("[^\\p{L}\\p{M}\\p{N}_* ]", "_") + "\"]"));
        arrows.stream()
                .map(arrow -> "  t" + names.indexOf(arrow.from())
                        + (arrow.rule().equals("propagateRename") ? " -.->|" : " -->|") + arrow.rule() + "| t"
                        + names.indexOf(arrow.to()))
                .distinct()
                .forEach(terminal::print);
    }
}
