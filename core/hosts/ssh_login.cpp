#include "core/hosts/ssh_login.h"

#include "core/base/message.h"

#include <QDeadlineTimer>
#include <QFileInfo>

#include <thread>

namespace paceline {
namespace {

using SshKey = std::unique_ptr<ssh_key_struct, decltype(&ssh_key_free)>;

constexpr long libsshTimeoutSeconds = 20;

void setSshTextOption(ssh_session session, ssh_options_e option, const QString& value) {
    ssh_options_set(session, option, value.toUtf8().constData());
}

/// libssh expands % in a path, so the path is escaped.
void setSshPathOption(ssh_session session, ssh_options_e option, QString path) {
    setSshTextOption(session, option, path.replace('%', "%%"));
}

/// The fingerprint of the server's key, as OpenSSH prints it.
QString hostKeyFingerprint(ssh_session session) {
    ssh_key rawKey = nullptr;
    ssh_get_server_publickey(session, &rawKey);
    const SshKey key(rawKey, ssh_key_free);
    unsigned char* hash = nullptr;
    size_t length = 0;
    if (!key || ssh_get_publickey_hash(key.get(), SSH_PUBLICKEY_HASH_SHA256, &hash, &length) != 0) {
        return {};
    }
    const QByteArray bytes(reinterpret_cast<const char*>(hash), static_cast<qsizetype>(length));
    ssh_clean_pubkey_hash(&hash);
    return "SHA256:" + bytes.toBase64(QByteArray::OmitTrailingEquals);
}

/// The host is trusted if any known_hosts file has its key. If none has an entry for the host, and the configuration
/// accepts new keys, the key is added to the first file. Otherwise this throws a Failure.
void checkHostKey(ssh_session session, const SshOptions& options, const QString& target) {
    std::optional<Message> mismatch;
    for (const QString& file : options.knownHostsFiles) {
        setSshPathOption(session, SSH_OPTIONS_KNOWNHOSTS, file);
        const ssh_known_hosts_e verdict = ssh_session_is_known_server(session);
        if (verdict == SSH_KNOWN_HOSTS_OK) {
            return;
        }
        if (verdict == SSH_KNOWN_HOSTS_CHANGED) {
            mismatch =
                message("host_key_changed", "The host key of %1 has changed: it is now %2. Someone may be posing as "
                                            "the host. If the change is expected, remove the old key from %3.")
                    .arg(target)
                    .arg(hostKeyFingerprint(session))
                    .arg(file);
        } else if (verdict == SSH_KNOWN_HOSTS_OTHER && !mismatch) {
            mismatch = message("host_key_type", "%1 offers a host key, %2, of another type than the one in %3. Log in "
                                                "once with ssh to check and add it.")
                           .arg(target)
                           .arg(hostKeyFingerprint(session))
                           .arg(file);
        }
    }
    if (mismatch) {
        throw Failure(*mismatch);
    }
    if (!options.acceptsNewKeys) {
        throw Failure(message("host_key_unknown", "The host key of %1 is unknown: %2. Log in once with ssh, check that "
                                                  "it shows this fingerprint, and accept it.")
                          .arg(target)
                          .arg(hostKeyFingerprint(session)));
    }
    setSshPathOption(session, SSH_OPTIONS_KNOWNHOSTS, options.knownHostsFiles.first());
    ssh_session_update_known_hosts(session);
}

/// Returns null if the key has a passphrase, or can't be read.
SshKey loadUnencryptedKey(const QString& file) {
    const auto declinePassphrase = [](const char*, char*, size_t, int, int, void*) { return -1; };
    ssh_key rawKey = nullptr;
    ssh_pki_import_privkey_file(file.toUtf8().constData(), nullptr, declinePassphrase, nullptr, &rawKey);
    return {rawKey, ssh_key_free};
}

/// Tries the configured key files, and then ssh-agent. Throws a Failure if the server accepts none of the keys.
void authenticateWithKeys(ssh_session session, const SshOptions& options, const QString& target) {
    QStringList tried;
    // A configured key may be usable only through ssh-agent. libssh can't offer that key before the agent's others,
    // and a server allows only a few tries. So such a login is left to the ssh command.
    bool hasAgentOnlyKey = false;
    for (const QString& file : options.identityFiles) {
        if (!QFileInfo::exists(file)) {
            hasAgentOnlyKey |= QFileInfo::exists(file + ".pub");
            continue;
        }
        tried << file;
        const SshKey key = loadUnencryptedKey(file);
        if (!key) {
            hasAgentOnlyKey = true;
        } else if (ssh_userauth_publickey(session, nullptr, key.get()) == SSH_AUTH_SUCCESS) {
            return;
        }
    }
    if (!options.agentSocket.isEmpty() && !options.identitiesOnly && !hasAgentOnlyKey) {
        tried << "ssh-agent";
        setSshPathOption(session, SSH_OPTIONS_IDENTITY_AGENT, options.agentSocket);
        if (ssh_userauth_agent(session, nullptr) == SSH_AUTH_SUCCESS) {
            return;
        }
    }
    throw Failure(message("login_refused", "%1 refused the login as %2 (keys tried: [%3]). Add your key there with "
                                           "ssh-copy-id, and load one that has a passphrase with ssh-add.")
                      .arg(target)
                      .arg(options.user)
                      .arg(tried.join(", ")));
}

/// Connects in non-blocking mode, so that the wait can be cancelled.
void connectToSshServer(ssh_session session, const SshOptions& options, const QString& target,
                        const std::atomic<bool>& cancelled) {
    ssh_set_blocking(session, 0);
    const QDeadlineTimer deadline{std::chrono::seconds(libsshTimeoutSeconds)};
    int result = ssh_connect(session);
    while (result == SSH_AGAIN && !deadline.hasExpired()) {
        if (cancelled) {
            throw Cancelled();
        }
        std::this_thread::sleep_for(std::chrono::milliseconds(2));
        result = ssh_connect(session);
    }
    ssh_set_blocking(session, 1);
    if (result == SSH_OK) {
        return;
    }
    const QString timedOut = QString("no answer in %1 s").arg(libsshTimeoutSeconds);
    const QString cause = result == SSH_AGAIN ? timedOut : QString(ssh_get_error(session));
    if (cause.contains("kex error")) { // The key exchange failed.
        throw Failure(
            message("no_common_cipher", "%1 and libssh have no algorithm in common: %2").arg(target).arg(cause));
    }
    throw Failure(message("unreachable", "Cannot connect to %1 (%2, port %3): %4. Check that ssh reaches it.")
                      .arg(target)
                      .arg(options.hostName)
                      .arg(options.port)
                      .arg(cause));
}

} // namespace

SshSession logIn(const SshOptions& options, const QString& target, const std::atomic<bool>& cancelled) {
    SshSession session(ssh_new());
    const bool readsConfiguration = false; // `options` has what OpenSSH read from it.
    const int noDelay = 1;
    ssh_options_set(session.get(), SSH_OPTIONS_PROCESS_CONFIG, &readsConfiguration);
    ssh_options_set(session.get(), SSH_OPTIONS_TIMEOUT, &libsshTimeoutSeconds);
    ssh_options_set(session.get(), SSH_OPTIONS_NODELAY, &noDelay);
    ssh_options_set(session.get(), SSH_OPTIONS_PORT, &options.port);
    setSshTextOption(session.get(), SSH_OPTIONS_HOST, options.hostName);
    setSshTextOption(session.get(), SSH_OPTIONS_USER, options.user);
    // These are set before connecting, so that libssh asks the server for a type of host key that is on file.
    setSshPathOption(session.get(), SSH_OPTIONS_KNOWNHOSTS, options.knownHostsFiles.first());
    setSshPathOption(session.get(), SSH_OPTIONS_GLOBAL_KNOWNHOSTS, options.globalKnownHostsFile);
    connectToSshServer(session.get(), options, target, cancelled);
    checkHostKey(session.get(), options, target);
    authenticateWithKeys(session.get(), options, target);
    return session;
}

} // namespace paceline
