#pragma once

#include "core/runfile/fields/field.h"
#include "core/runfile/validation/run_config.h"
#include "ui/shared/file_watch.h"

#include <QMap>
#include <QTextDocument>
#include <QTimer>

namespace paceline {

/// A run file that is open in the editor.
///
/// The YAML text is the only state. The forms edit that text in place and the YAML pane shows it, so both share one
/// undo stack. The text is validated after each change, and the file is watched for changes by other programs.
class RunDocument : public QObject {
    Q_OBJECT

public:
    /// How the file on disk compares with what was last read from it or saved to it.
    enum class DiskState : uint8_t { Same, Changed, Unreadable };

    RunDocument();

    /// Throws a Failure if the file can't be read. The document is then unchanged.
    void open(const QString& path);
    /// Throws a Failure if the file can't be written. The document is then unchanged.
    void saveAs(const QString& path);

    [[nodiscard]] bool isOpen() const { return !config_.path.isEmpty(); }
    /// The settings and the problems that the last check() found.
    [[nodiscard]] const RunConfig& config() const { return config_; }
    [[nodiscard]] QTextDocument& text() { return text_; }
    /// The first error in the setting `key` or in a setting below it, or else the first such warning.
    [[nodiscard]] std::optional<Problem> problemAt(const QString& key) const;
    /// Validates the text now. After typing in the YAML pane, that happens only after a short delay.
    void check();

    /// Replaces the text by what `change` makes of it, as one undo step. If `change` throws a Failure, editFailed() is
    /// emitted.
    void edit(const std::function<QString(const QString&)>& change);
    /// Sets a setting to what the user typed into a form. Empty text removes the setting, so that its default applies.
    void setUserValue(const KeyPath& path, const QString& typed);
    /// Like setUserValue(), for text with numbers in the user's locale. A number that can be read in two ways is
    /// rejected. It stays out of the YAML text, and is reported as a problem at `path` until something else is typed
    /// there or the setting changes.
    void setLocalizedValue(const Field& field, const KeyPath& path, const QString& typed);
    /// The text that setLocalizedValue() rejected for this setting, if any.
    [[nodiscard]] std::optional<QString> rejectedInputAt(const KeyPath& path) const;

    /// Drops all rejected inputs if there are any. Otherwise it undoes one change of the text.
    void undo();
    void redo();
    [[nodiscard]] bool canUndo() const { return text_.isUndoAvailable() || !rejectedInputs_.isEmpty(); }

    /// Reads the file now, and updates diskState(). A changed file is loaded, unless there are unsaved edits.
    void checkDisk();
    [[nodiscard]] DiskState diskState() const { return diskState_; }
    /// Replaces the text by the file's, as a step that can be undone.
    void reload();

Q_SIGNALS:
    void checked();
    void editFailed(const QString& reason);
    /// edit() has changed the text. `position` is that of the first character that differs.
    void editedAt(int position);
    /// Asks the forms' inputs to commit what has been typed into them, before the text is used or replaced.
    void commitRequested();

private:
    /// Text that the user typed for a setting, and that setLocalizedValue() could not convert.
    struct RejectedInput {
        QString typed;
        Message reason;
        QString settingValue; ///< The setting's value in the YAML text when the input was rejected.
    };

    [[nodiscard]] QString valueTextAt(const KeyPath& path) const;
    void dropOutdatedRejectedInputs();

    QTextDocument text_;
    TextFormat format_; ///< The file's encoding and line endings, which saving keeps.
    RunConfig config_;
    QTimer checkDelay_;
    QMap<KeyPath, RejectedInput> rejectedInputs_;
    FileWatch fileWatch_;
    QString savedText_; ///< The file's text, as it was last read or written.
    DiskState diskState_ = DiskState::Same;
};

} // namespace paceline
