package dev.topple.cli;

import com.google.common.collect.Maps;
import com.google.common.io.Closer;
import com.google.common.primitives.Longs;
import dev.topple.files.JsonLines;
import dev.topple.kafka.Cluster;
import dev.topple.kafka.ClusterException;
import dev.topple.kafka.EstateRegistry;
import dev.topple.kafka.Layout;
import dev.topple.kafka.OutputRecords;
import dev.topple.kafka.RecordSender;
import dev.topple.kafka.TopicPlan;
import dev.topple.kafka.TopicSettings;
import dev.topple.kafka.TopicSetup;
import dev.topple.kafka.Topics;
import dev.topple.model.type.Model;
import dev.topple.model.type.Spelling;
import dev.topple.replay.Bound;
import dev.topple.replay.Replay;
import dev.topple.settings.ClusterSettings;
import dev.topple.settings.SettingsException;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        description =
                "Build the graph afresh from the journal or from hook topics, and write the events to a file or to other topics.")
final class ReplayCommand extends Subcommand {
    private static final int PROGRESS_SECONDS = 5;

    @Option(
            names = "--topic",
            description = "A hook topic to read in place of the journal. Several are merged by time.")
    List<String> topics = new ArrayList<>();

    @Option(names = "--estate", description = "Read only this estate's part of the journal.")
    @Nullable
    String estate;

    @Option(
            names = "--from",
            paramLabel = "OFFSET|TIME",
            converter = OffsetOrTime.class,
            description = "Emit from here on. The graph is still built from the start.")
    @Nullable
    Bound from;

    @Option(
            names = "--to",
            paramLabel = "OFFSET|TIME",
            converter = OffsetOrTime.class,
            description = "Stop before this. A time is " + Time.FORMS + ".")
    @Nullable
    Bound to;

    @Option(names = "--output", paramLabel = "FILE", description = "By default, standard output.")
    @Nullable
    Path file;

    @Option(
            names = "--output-prefix",
            paramLabel = "PREFIX",
            description = "Write to the new topics PREFIXentities, PREFIXdeletes and so on.")
    @Nullable
    String prefix;

    @Option(names = "--dead-letters", paramLabel = "FILE", description = "Write the refused records here.")
    @Nullable
    Path deadLettersFile;

    static final class OffsetOrTime implements CommandLine.ITypeConverter<Bound> {
        @Override
        public Bound convert(String text) {
            Long offset = Longs.tryParse(text);
            return offset != null && offset >= 0 ? new Bound(offset, false) : new Bound(new Time().convert(text), true);
        }
    }

    @Override
    int run(Setup setup, Terminal terminal) throws IOException {
        if ((file != null && prefix != null) || (estate != null && !topics.isEmpty())) {
            throw new SettingsException("Cannot take both "
                    + (file != null && prefix != null ? "--output and --output-prefix." : "--estate and --topic."));
        }
        Cluster cluster = setup.cluster();
        Model model = setup.rules().model();
        setup.reportFailedPatches(terminal::tell);
        try (Closer closer = Closer.create();
                Admin admin = cluster.admin()) {
            Replay replay = closer.register(new Replay(cluster, admin, partitions(cluster, admin, terminal), to));
            JsonLines deadLetters = JsonLines.to(deadLettersFile);
            closer.register(deadLetters::close);
            FileOutput output;
            if (prefix == null) {
                JsonLines events = file == null ? terminal.json() : JsonLines.to(file);
                closer.register(events::close);
                output = new FileOutput((event, json) -> events.write(json), deadLetters::write, terminal);
            } else {
                TopicSettings outputs = createOutputs(cluster, admin, prefix);
                RecordSender sender = new RecordSender(cluster);
                closer.register(sender::close);
                closer.register(sender::flush);
                OutputRecords records = new OutputRecords(
                        outputs,
                        model,
                        (topic, key, value, headers) ->
                                sender.send(new ProducerRecord<>(topic, null, key, value, headers)));
                output = new FileOutput(
                        records::event,
                        letter -> {
                            deadLetters.write(letter);
                            records.deadLetter(letter, null, List.of());
                        },
                        terminal);
            }
            ScheduledExecutorService ticker = Executors.newSingleThreadScheduledExecutor();
            closer.register(ticker::shutdownNow);
            Future<?> unused = ticker.scheduleAtFixedRate(
                    () -> terminal.tell("Replayed " + (int) (100 * replay.progress()) + "%."),
                    PROGRESS_SECONDS,
                    PROGRESS_SECONDS,
                    TimeUnit.SECONDS);
            CompletableFuture<Void> stop = Shutdown.requested();
            long records = replay.run(setup::pipeline, from, output, stop::isDone);
            terminal.tell((stop.isDone() ? "Stopped after " : "Replayed ") + records + " records.");
            return stop.isDone() ? FAILED : output.finish();
        }
    }

    private List<TopicPartition> partitions(Cluster cluster, Admin admin, Terminal terminal) {
        Topics existing = new Topics(admin);
        List<String> inputs = topics.isEmpty()
                ? List.of(cluster.topics().journal())
                : topics.stream().distinct().toList();
        for (String topic : inputs) {
            if (existing.partitions(topic) == 0) {
                throw new ClusterException("Cannot replay " + topic + ": there is no such topic.");
            }
            if (cluster.topics().all().contains(topic)
                    && !inputs.equals(List.of(cluster.topics().journal()))) {
                throw new SettingsException("Cannot replay " + topic + " with --topic, which takes hook topics.");
            }
        }
        List<TopicPartition> partitions = existing.partitionsOf(inputs);
        if (estate != null) {
            List<String> estates = new EstateRegistry(cluster).registered();
            if (!estates.contains(estate)) {
                throw new SettingsException("Cannot replay: there is " + Spelling.unknown("estate", estate, estates));
            }
            partitions = List.of(new TopicPartition(cluster.topics().journal(), estates.indexOf(estate)));
        }
        if (partitions.size() > 1 && Stream.of(from, to).anyMatch(bound -> bound != null && !bound.isTime())) {
            throw new SettingsException("Cannot use one offset for " + partitions.size()
                    + " partitions. Give a time, or choose one --estate.");
        }
        ClusterException.await(admin.listOffsets(Maps.toMap(partitions, partition -> OffsetSpec.earliest()))
                        .all())
                .forEach((partition, start) -> {
                    if (start.offset() > 0) {
                        terminal.tell(partition + " starts at offset " + start.offset()
                                + ", so the graph lacks what came before.");
                    }
                });
        return partitions;
    }

    /** An old delete that reached a live consumer again would remove a table that has been created anew. */
    private static TopicSettings createOutputs(Cluster cluster, Admin admin, String prefix) {
        TopicSettings outputs = cluster.topics().outputsUnder(prefix);
        ClusterSettings.checkOutputs(cluster, outputs.outputs());
        Topics topics = new Topics(admin);
        for (String topic : outputs.outputs()) {
            if (cluster.topics().all().contains(topic) || topic.equals(cluster.changelog())) {
                throw new SettingsException(
                        "Cannot replay into " + topic + ": the service writes there. Choose another --output-prefix.");
            }
            if (ClusterException.await(admin.listOffsets(
                                    Maps.toMap(topics.partitionsOf(List.of(topic)), partition -> OffsetSpec.latest()))
                            .all())
                    .values()
                    .stream()
                    .anyMatch(end -> end.offset() > 0)) {
                throw new SettingsException(
                        "Cannot replay into " + topic + ": it has been written to. Choose another --output-prefix.");
            }
        }
        TopicPlan.outputs(outputs, Layout.recordBytes(cluster, topics)).forEach(new TopicSetup(cluster, admin)::ensure);
        return outputs;
    }
}
