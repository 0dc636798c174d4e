#pragma once

// The list of hosts that the Hosts page shows, and the edits that the page makes to `cluster.hosts`.

#include "core/hosts/saved_hosts.h"
#include "core/runfile/validation/run_config.h"

#include <QMap>

#include <functional>

namespace paceline {

/// A text that covers every setting that decides which programs a connection to `host` would run.
QString connectionKey(const SavedHost& host);

/// A host that has a card on the Hosts page.
struct ListedHost {
    QString key = {};          ///< Identifies the card. It stays the same when the host joins or leaves the run.
    SavedHost connection = {}; ///< How to connect. For a host in the run, these are the run file's settings.
    std::optional<SavedHost> saved = {}; ///< The settings that the user has saved for this host, if any.
    qsizetype index = -1;                ///< Its index in `cluster.hosts`, or -1 if it isn't in the run.
    QStringList devices = {};            ///< An empty list means `auto`.
    QString address = {};                ///< The run file's address for training traffic, if it gives one.
    /// The CUDA_VISIBLE_DEVICES that the run file gives it, or would give it if it joined. That numbers its GPUs.
    std::optional<QString> visibleDevices = {};

    [[nodiscard]] bool isInRun() const { return index >= 0; }
    [[nodiscard]] bool isRemote() const { return !connection.ssh.isEmpty(); }
    /// Whether `connection` is the user's own choice: the saved settings, or else this machine's defaults. Otherwise it
    /// comes from a run file, which someone else may have written.
    [[nodiscard]] bool usesSavedSettings() const;
};

/// Merges this machine, the user's saved hosts and the run file's hosts into the one list that the Hosts page shows. It
/// also makes the edits to the run file's text that add a host to the run, change it or remove it.
class HostCatalog {
public:
    static constexpr qsizetype maxRunHosts = 64;

    /// Rebuilds the list. Hosts that were listed before keep their order, and new ones follow.
    void update(const RunConfig& config, const QList<SavedHost>& saved);
    [[nodiscard]] const QList<ListedHost>& hosts() const { return hosts_; }
    /// Returns a blank host if none has this key.
    [[nodiscard]] ListedHost find(const QString& key) const;
    /// False if no run file is open, or if its `cluster.hosts` can't be matched with the cards, entry by entry.
    [[nodiscard]] bool isEditable() const { return isEditable_; }

    // The next three functions return the run file's new text, or throw a Failure.

    /// Adds the host to the run, unless it is there already, and sets its devices. If `devices` is empty, the host gets
    /// the devices that it had when it was removed, or else `auto`.
    [[nodiscard]] QString withHost(QString text, const ListedHost& host, const QStringList& devices = {}) const;
    /// Removes the host from the run, and remembers its entry so that withHost() can restore it.
    [[nodiscard]] QString withoutHost(const QString& text, const ListedHost& host);
    /// Changes the connection settings of a host that is in the run.
    [[nodiscard]] QString withConnection(QString text, const ListedHost& host, const SavedHost& connection) const;

    /// Drops the entry that withoutHost() remembered for this host.
    void forgetRemovedEntry(const QString& key) { removedEntries_.remove(key); }

private:
    /// A host that was removed from the run. It keeps its card and its settings for as long as the file is open.
    struct RemovedEntry {
        SavedHost connection;
        HostSpec spec;
        YamlNode yaml;
    };
    /// Tests whether `card` stands for the run file's host that has `connection`.
    using CardMatcher = std::function<bool(const ListedHost& card, const SavedHost& connection)>;

    void listSavedAndRemovedHosts(const QList<SavedHost>& saved);
    void placeRunHosts(const QList<ListedHost>& previousCards);
    /// Gives each of `unplaced` the first free card that matches it, and returns the hosts that got none.
    QList<ListedHost> placeOnMatchingCards(const QList<ListedHost>& unplaced, const QList<ListedHost>& cards,
                                           const CardMatcher& matches);
    /// Puts a host of the run on the card `key`, which is added if need be. Returns false if another has that card.
    bool tryPlace(ListedHost host, const QString& key);
    [[nodiscard]] std::optional<QString> visibleDevicesOf(const ListedHost& host) const;

    [[nodiscard]] QString unusedName(const QString& preferredName) const;
    [[nodiscard]] YamlNode entryFor(const ListedHost& host) const;
    [[nodiscard]] QString withExplicitHostList(const QString& text) const;
    [[nodiscard]] QString withSshConfig(const QString& text, const ListedHost& host, const SavedHost& connection) const;

    RunConfig config_;
    bool isEditable_ = false;
    QList<ListedHost> hosts_;
    QMap<QString, RemovedEntry> removedEntries_; ///< By ListedHost::key.
};

} // namespace paceline
