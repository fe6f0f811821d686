package dev.topple.http;

import dev.topple.api.StatusView;
import dev.topple.kafka.CommandSender;
import dev.topple.stream.Service;
import dev.topple.stream.ServiceSettings;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import java.util.function.Consumer;

/** The running service, as the endpoints use it. */
record Backend(Service service, ServiceSettings settings, MeterRegistry registry, Trees trees) {
    StatusView.Load load() {
        return new StatusView.Load(
                settings.advertised(),
                total("messages"),
                total("events"),
                total("deletes"),
                total("dead.letters"),
                service.lag());
    }

    private long total(String counter) {
        return (long) registry.find("topple." + counter).counters().stream()
                .mapToDouble(Counter::count)
                .sum();
    }

    /** A sender of its own for each request, since one that has failed stays failed. */
    void send(Consumer<CommandSender> work) {
        try (CommandSender sender = new CommandSender(settings.cluster())) {
            work.accept(sender);
            sender.flush();
        }
    }
}
