package dev.topple.stream;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Maps;
import dev.topple.kafka.Cluster;
import dev.topple.kafka.Offsets;
import dev.topple.kafka.Topics;
import dev.topple.model.entity.Source;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.common.TopicPartition;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** After a run that ended without warning, names the record that may have ended it, and says how to get past that. */
final class CrashReport {
    private static final Logger LOG = LoggerFactory.getLogger(CrashReport.class);

    private CrashReport() {}

    /** Does nothing after a clean stop. */
    static void log(Path crashNote, Cluster cluster, Admin admin) {
        if (!Files.exists(crashNote)) {
            return;
        }
        try {
            Optional<Source> outsize = OutsizeRecordSearch.run(cluster, unread(cluster, admin));
            if (outsize.isPresent()) {
                log(outsize.get(), "The last run ended without warning before the very large record ");
            } else {
                CrashNote.leftIn(crashNote)
                        .forEach(source ->
                                log(source, "The last run ended without warning while it applied the record "));
            }
        } catch (IOException e) {
            LOG.warn("Cannot find out why the last run ended: {}", e.toString());
        }
    }

    private static void log(Source source, String finding) {
        LOG.warn(
                "{}. If that record ends this run too, give Java more heap, or stop every instance and run 'topple skip {} {} {}'.",
                finding + source,
                source.topic(),
                source.partition(),
                source.offset());
    }

    /** The first offset that intake has not committed, in each partition that has one. */
    private static Map<TopicPartition, Long> unread(Cluster cluster, Admin admin) {
        Offsets offsets = new Offsets(cluster, admin);
        List<TopicPartition> partitions = new Topics(admin).partitionsOf(cluster.inputTopics());
        Map<TopicPartition, Long> committed = offsets.committed();
        Map<TopicPartition, Long> ends = offsets.ends(partitions);
        Map<TopicPartition, Long> firsts = Maps.transformEntries(
                offsets.starts(partitions),
                (partition, start) -> Math.max(requireNonNull(start), committed.getOrDefault(partition, 0L)));
        return Map.copyOf(
                Maps.filterEntries(firsts, first -> first.getValue() < ends.getOrDefault(first.getKey(), 0L)));
    }
}
