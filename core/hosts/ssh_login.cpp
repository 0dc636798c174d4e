#include "core/hosts/ssh_login.h"

#include "core/base/message.h"

#include <QDeadlineTimer>
#include <QFileInfo>

#include <thread>

namespace paceline {
namespace {

using SshKey = std::unique_ptr<ssh_key_struct, decltype(&ssh_key_free)>;

void setOption(ssh_session session, ssh_options_e option, const QString& value) {
    // libssh expands % in the names of files.
    const bool isFile = option != SSH_OPTIONS_HOST && option != SSH_OPTIONS_USER;
    ssh_options_set(session, option, (isFile ? QString(value).replace('%', "%%") : value).toUtf8().constData());
}

QString fingerprintOf(ssh_session session) {
    ssh_key raw = nullptr;
    ssh_get_server_publickey(session, &raw);
    const SshKey key(raw, ssh_key_free);
    unsigned char* hash = nullptr;
    size_t length = 0;
    if (!key || ssh_get_publickey_hash(key.get(), SSH_PUBLICKEY_HASH_SHA256, &hash, &length) != 0) {
        return {};
    }
    const QByteArray bytes(reinterpret_cast<const char*>(hash), static_cast<qsizetype>(length));
    ssh_clean_pubkey_hash(&hash);
    return "SHA256:" + bytes.toBase64(QByteArray::OmitTrailingEquals);
}

void checkHostKey(ssh_session session, const SshOptions& options, const QString& target) {
    std::optional<Message> refusal;
    for (const QString& file : options.knownHostsFiles) {
        setOption(session, SSH_OPTIONS_KNOWNHOSTS, file);
        const ssh_known_hosts_e known = ssh_session_is_known_server(session);
        if (known == SSH_KNOWN_HOSTS_OK) {
            return;
        }
        if (known == SSH_KNOWN_HOSTS_CHANGED) {
            refusal =
                message("host_key_changed", "The host key of %1 has changed: it is now %2. Someone may be posing as "
                                            "the host. If the change is expected, remove the old key from %3.")
                    .arg(target)
                    .arg(fingerprintOf(session))
                    .arg(file);
        } else if (known == SSH_KNOWN_HOSTS_OTHER && !refusal) {
            refusal = message("host_key_type", "%1 offers a host key, %2, of another type than the one in %3. Log in "
                                               "once with ssh to check and add it.")
                          .arg(target)
                          .arg(fingerprintOf(session))
                          .arg(file);
        }
    }
    if (refusal) {
        throw Failure(*refusal);
    }
    if (!options.acceptsNewKeys) {
        throw Failure(message("host_key_unknown", "The host key of %1 is unknown: %2. Log in once with ssh, check that "
                                                  "it shows this fingerprint, and accept it.")
                          .arg(target)
                          .arg(fingerprintOf(session)));
    }
    setOption(session, SSH_OPTIONS_KNOWNHOSTS, options.knownHostsFiles.first());
    ssh_session_update_known_hosts(session);
}

void authenticate(ssh_session session, const SshOptions& options, const QString& target) {
    const auto neverAsk = [](const char*, char*, size_t, int, int, void*) { return -1; };
    QStringList tried;
    bool inAgentAlone = false; // libssh can't offer such a key first, and a server takes only a few tries.
    for (const QString& file : options.identityFiles) {
        if (!QFileInfo::exists(file)) {
            inAgentAlone = inAgentAlone || QFileInfo::exists(file + ".pub");
            continue;
        }
        tried << file;
        ssh_key raw = nullptr;
        ssh_pki_import_privkey_file(file.toUtf8().constData(), nullptr, neverAsk, nullptr, &raw);
        const SshKey key(raw, ssh_key_free);
        if (key && ssh_userauth_publickey(session, nullptr, key.get()) == SSH_AUTH_SUCCESS) {
            return;
        }
        inAgentAlone = inAgentAlone || !key;
    }
    if (!options.agentSocket.isEmpty() && !options.identitiesOnly && !inAgentAlone) {
        tried << "ssh-agent";
        setOption(session, SSH_OPTIONS_IDENTITY_AGENT, options.agentSocket);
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

void connectTo(ssh_session session, const SshOptions& options, const QString& target,
               const std::atomic<bool>& cancelled) {
    using namespace std::chrono_literals;
    ssh_set_blocking(session, 0);
    int result = SSH_AGAIN;
    for (const QDeadlineTimer deadline(20s); (result = ssh_connect(session)) == SSH_AGAIN && !deadline.hasExpired();) {
        if (cancelled) {
            throw Cancelled();
        }
        std::this_thread::sleep_for(2ms);
    }
    ssh_set_blocking(session, 1);
    if (result == SSH_OK) {
        return;
    }
    const QString cause = result == SSH_AGAIN ? "no answer in 20 s" : ssh_get_error(session);
    if (cause.contains("kex error")) {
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
    const bool readsConfiguration = false;
    const long patienceSeconds = 20;
    const int noDelay = 1;
    ssh_options_set(session.get(), SSH_OPTIONS_PROCESS_CONFIG, &readsConfiguration);
    ssh_options_set(session.get(), SSH_OPTIONS_TIMEOUT, &patienceSeconds);
    ssh_options_set(session.get(), SSH_OPTIONS_NODELAY, &noDelay);
    ssh_options_set(session.get(), SSH_OPTIONS_PORT, &options.port);
    setOption(session.get(), SSH_OPTIONS_HOST, options.hostName);
    setOption(session.get(), SSH_OPTIONS_USER, options.user);
    // Known before connecting, so that a type of key that is on file is the one asked for.
    setOption(session.get(), SSH_OPTIONS_KNOWNHOSTS, options.knownHostsFiles.first());
    setOption(session.get(), SSH_OPTIONS_GLOBAL_KNOWNHOSTS, options.globalKnownHostsFile);
    connectTo(session.get(), options, target, cancelled);
    checkHostKey(session.get(), options, target);
    authenticate(session.get(), options, target);
    return session;
}

} // namespace paceline
