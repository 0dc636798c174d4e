#pragma once

#include "core/runfile/fields/field.h"
#include "core/runfile/validation/run_config.h"
#include "ui/shared/file_watch.h"

#include <QMap>
#include <QTextDocument>
#include <QTimer>

namespace paceline {

/// A run file being edited. Its text is the only truth: forms change it in place, the YAML pane shows it, and both
/// share its undo stack.
class RunDocument : public QObject {
    Q_OBJECT

public:
    /// How the file stands to what was last read from it or saved to it.
    enum class Disk : uint8_t { Same, Changed, Unreadable };

    RunDocument();

    /// These throw a Failure, and then change nothing.
    void open(const QString& path);
    void saveAs(const QString& path);

    [[nodiscard]] bool isOpen() const { return !config_.path.isEmpty(); }
    [[nodiscard]] const RunConfig& config() const { return config_; }
    [[nodiscard]] QTextDocument& text() { return text_; }
    /// The first problem at `key` or below it; errors come before warnings.
    [[nodiscard]] std::optional<Problem> problemAt(const QString& key) const;

    /// Applies a change to the text as one step of undo. If it throws a Failure, editFailed tells why.
    void edit(const std::function<QString(const QString&)>& change);
    /// Sets a value as it was typed into a form. Empty text removes it, which means the default.
    void setTyped(const KeyPath& path, const QString& typed);
    /// The same for what is typed in the user's locale. A number that can be read in two ways stays out of the text,
    /// and is a problem at `path` until something else is typed there or the setting changes.
    void setLocalised(const Field& field, const KeyPath& path, const QString& typed);
    /// What is held back in that way, if anything.
    [[nodiscard]] std::optional<QString> heldAt(const KeyPath& path) const;
    /// Drops what is held back if there is any, and otherwise takes back one change.
    void undo();
    void redo();
    [[nodiscard]] bool canUndo() const { return text_.isUndoAvailable() || !held_.isEmpty(); }

    /// Looks at the file now. A change is loaded, unless there are unsaved edits.
    void lookAtDisk();
    [[nodiscard]] Disk disk() const { return disk_; }
    /// Takes the file's text, as a step that can be undone.
    void reload();

    /// Checks the text now, without the pause that typing gets.
    void check();

Q_SIGNALS:
    void checked();
    void editFailed(const QString& reason);
    /// An edit has changed the text, from this position on.
    void editedAt(int position);
    /// Inputs must now commit what has been typed into them.
    void settling();

private:
    struct Held {
        QString typed;
        Message reason;
        QString value; ///< The setting's, when it was typed.
    };

    [[nodiscard]] QString valueTextAt(const KeyPath& path) const;
    void addHeldProblems();

    QTextDocument text_;
    TextFormat format_;
    RunConfig config_;
    QTimer pause_;
    QMap<KeyPath, Held> held_;
    FileWatch watch_;
    QString saved_; ///< The file's text, as last read or written.
    Disk disk_ = Disk::Same;
};

} // namespace paceline
