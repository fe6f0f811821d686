package dev.topple.cli;

import dev.topple.files.JsonLines;
import dev.topple.files.MessageFiles;
import dev.topple.graph.GraphState;
import dev.topple.model.wire.EventWriter;
import dev.topple.pipeline.DeadLetter;
import dev.topple.pipeline.Input;
import dev.topple.pipeline.Pipeline;
import dev.topple.settings.SettingsException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(description = "Apply files of hook messages, with no Kafka, and print the events, one a line.")
final class ApplyCommand extends Subcommand {
    @Parameters(arity = "1..*", paramLabel = "FILE", description = ".jsonl, .jsonl.gz, .json, or - for standard input.")
    List<String> files;

    @Option(names = "--entities", paramLabel = "FILE", description = "Write the final graph here, an entity a line.")
    @Nullable
    Path entitiesFile;

    @Option(names = "--dead-letters", paramLabel = "FILE", description = "Write the refused records here.")
    @Nullable
    Path deadLettersFile;

    @Option(
            names = "--gremlin",
            paramLabel = "QUERY",
            description = "Query the final graph, and print the results instead of the events.")
    @Nullable
    String gremlin;

    @Override
    int run(Setup setup, Terminal terminal) throws IOException {
        MessageFiles.check(files);
        checkNotAnInput(entitiesFile);
        checkNotAnInput(deadLettersFile);
        EventWriter writer = new EventWriter(setup.rules().model());
        setup.reportFailedPatches(terminal::tell);
        GremlinQuery query = gremlin == null ? null : new GremlinQuery(gremlin);
        GraphState state = query == null ? GraphState.inMemory() : query.state();
        try (JsonLines events = terminal.json();
                JsonLines entities = JsonLines.to(entitiesFile);
                JsonLines deadLetters = JsonLines.to(deadLettersFile)) {
            FileOutput output = new FileOutput(
                    query == null ? (event, json) -> events.write(json) : (event, json) -> {},
                    deadLetters::write,
                    terminal);
            Pipeline pipeline = setup.pipeline(state, output);
            MessageFiles.read(files, setup.limits(), terminal.in(), new MessageFiles.Sink() {
                @Override
                public void record(Input record) {
                    pipeline.accept(record);
                }

                @Override
                public void unreadable(DeadLetter letter) {
                    output.deadLetter(letter);
                }

                @Override
                public void endOfFile() {
                    pipeline.endOfInput();
                }
            });
            if (entitiesFile != null) {
                state.graph()
                        .nodes(null)
                        .forEachRemaining(node ->
                                entities.write(writer.entity(state.graph().entity(node))));
            }
            if (query != null) {
                query.print(terminal);
            }
            return output.finish();
        }
    }

    private void checkNotAnInput(@Nullable Path output) throws IOException {
        for (String file : files) {
            if (output != null
                    && !file.equals("-")
                    && Files.isRegularFile(output)
                    && Files.isSameFile(output, Path.of(file))) {
                throw new SettingsException("Cannot write " + output + ": it is an input too. Choose another file.");
            }
        }
    }
}
