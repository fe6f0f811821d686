package dev.topple.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Ascii;
import com.google.common.collect.EnumMultiset;
import com.google.common.collect.Multiset;
import com.google.common.io.MoreFiles;
import dev.topple.api.ApiClient;
import dev.topple.api.ApiJson;
import dev.topple.api.CommandView;
import dev.topple.api.ReconcileView;
import dev.topple.files.IndexListing;
import dev.topple.files.Spool;
import dev.topple.model.command.Action;
import dev.topple.model.command.Document;
import dev.topple.operation.Absence;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        description =
                "List the documents of an index whose entities are gone, within what has been backfilled completely.")
final class ReconcileCommand extends RemoteCommand {
    @Parameters(
            paramLabel = "FILE",
            description = "The id, typeName and qualifiedName of each: .csv or .tsv with a header, or else JSON Lines.")
    String file;

    @Option(names = "--delimiter", paramLabel = "CHAR", description = "Read the file as CSV with this delimiter.")
    @Nullable
    Character delimiter;

    @Option(names = "--emit", description = "Send their deletes, under the index's own ids.")
    boolean emit;

    private final Multiset<Absence.Verdict> verdicts = EnumMultiset.create(Absence.Verdict.class);
    private long emitted;

    @Override
    int run(ApiClient api, Terminal terminal) throws IOException {
        RemoteEstate target = new RemoteEstate(api, estate, terminal);
        target.alerts().forEach(terminal::tell);
        // The whole file is read first, so that a fault in its last line stops the first delete.
        try (Spool spool = new Spool()) {
            IndexListing.read(
                    file,
                    terminal.in(),
                    delimiter(),
                    document -> spool.add(ApiJson.write(document).getBytes(UTF_8)));
            target.catchUp();
            for (Iterator<List<String>> batches = Batches.of(spool.read()); batches.hasNext(); ) {
                List<Document> documents = new ArrayList<>();
                for (String line : batches.next()) {
                    documents.add(ApiJson.MAPPER.readValue(line, Document.class));
                }
                reconcile(documents, target, terminal);
            }
        }
        terminal.tell(
                verdicts.count(Absence.Verdict.STALE) + " stale, " + verdicts.count(Absence.Verdict.LIVE) + " live, "
                        + verdicts.count(Absence.Verdict.UNKNOWN) + " outside what has been backfilled completely."
                        + (emit ? " Emitted " + emitted + " deletes." : ""));

        return DONE;
    }

    private void reconcile(List<Document> documents, RemoteEstate target, Terminal terminal) {
        List<Absence.Verdict> found = target.post(
                        new Action.Reconcile(documents), true, ReconcileView.class, "reconcile", "check")
                .verdicts();
        verdicts.addAll(found);
        List<Document> stale = IntStream.range(0, documents.size())
                .filter(place -> found.get(place) == Absence.Verdict.STALE)
                .mapToObj(documents::get)
                .toList();
        stale.forEach(document -> show(
                document,
                terminal,
                () -> terminal.print(String.join("  ", document.id(), document.typeName(), document.qualifiedName()))));
        if (emit && !stale.isEmpty()) {
            CommandView outcome = target.command(new Action.Reconcile(stale), "reconcile", "emit");
            emitted += outcome.counts().getOrDefault("emitted", 0L);
            outcome.notes().forEach(terminal::tell);
        }
    }

    private @Nullable Character delimiter() {
        return delimiter != null
                ? delimiter
                : Map.of("csv", ',', "tsv", '\t').get(Ascii.toLowerCase(MoreFiles.getFileExtension(Path.of(file))));
    }
}
