package dev.plangate.http;

import io.netty.channel.Channel;

/** Channel operations whose result is seen as {@code channelInactive}, so that nobody need wait for it. */
@SuppressWarnings("FutureReturnValueIgnored")
final class Channels {
    private Channels() {}

    static void close(Channel channel) {
        channel.close();
    }

    /** A failed write closes the channel. */
    static void send(Channel channel, Object message) {
        channel.writeAndFlush(message).addListener(written -> {
            if (!written.isSuccess()) {
                channel.close();
            }
        });
    }
}
