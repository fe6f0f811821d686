package dev.topple.http;

import com.google.common.net.HostAndPort;
import com.google.common.net.InetAddresses;
import dev.topple.settings.Setting;
import dev.topple.settings.Settings;
import dev.topple.settings.SettingsException;
import dev.topple.settings.Token;
import java.net.Inet4Address;
import java.net.InetAddress;
import java.net.NetworkInterface;
import java.net.SocketException;
import java.net.UnknownHostException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/**
 * Where the API listens, and who may call it. Off loopback it always has a token.
 *
 * @param advertisedHost at which other instances reach this one
 */
public record Listener(InetAddress address, String advertisedHost, List<Token> tokens) {
    public Listener {
        if (!address.isLoopbackAddress() && tokens.isEmpty()) {
            throw new SettingsException(
                    "Cannot listen on " + InetAddresses.toAddrString(address)
                            + " without a token: anyone who reaches it could delete. Set http.tokens.NAME.secret, or leave http.host at 127.0.0.1.");
        }
    }

    public static Listener of(Settings settings) {
        String host = settings.get(Setting.HTTP_HOST);
        try {
            InetAddress address = InetAddress.getByName(host);
            String advertised = settings.get(Setting.HTTP_ADVERTISED)
                    .orElseGet(() -> address.isAnyLocalAddress() ? outwardAddress() : host);
            return new Listener(address, HostAndPort.fromHost(advertised).getHost(), Token.all(settings));
        } catch (UnknownHostException e) {
            throw new SettingsException("Cannot listen on " + host + ": there is no such host. Correct http.host.");
        } catch (IllegalArgumentException e) {
            throw new SettingsException("Cannot use http.advertisedHost: expected a name or an address, with no port.");
        }
    }

    /** A wildcard is no address to give to others. This takes that of the first interface that is up, IPv4 if it can. */
    private static String outwardAddress() {
        try {
            List<InetAddress> addresses = new ArrayList<>();
            for (NetworkInterface each : NetworkInterface.networkInterfaces()
                    .sorted(Comparator.comparing(NetworkInterface::getIndex))
                    .toList()) {
                if (each.isUp()) {
                    each.inetAddresses()
                            .filter(address -> !address.isLoopbackAddress() && !address.isLinkLocalAddress())
                            .forEach(addresses::add);
                }
            }
            return InetAddresses.toAddrString(addresses.stream()
                    .min(Comparator.comparing(address -> !(address instanceof Inet4Address)))
                    .orElse(InetAddress.getLoopbackAddress()));
        } catch (SocketException e) {
            throw new SettingsException(
                    "Cannot find this machine's address: " + e.getMessage() + ". Set http.advertisedHost.");
        }
    }
}
