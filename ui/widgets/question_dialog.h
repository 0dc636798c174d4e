#pragma once

#include "core/hosts/access.h"

#include <QDialog>

class QLabel;

namespace paceline {

/// Asks the user an SSH login's question: for a password or passphrase, or whether to trust a host's key. The dialog
/// deletes itself when it is closed.
class QuestionDialog : public QDialog {
    Q_OBJECT

public:
    /// Gets the secret, or "yes" for a trusted key. It gets nothing if the user declines.
    using OnAnswer = std::function<void(const std::optional<QString>&)>;

    /// Opens the dialog at once, without blocking. `onAnswer` isn't called if the dialog is deleted while it is open.
    QuestionDialog(QWidget* parent, const Question& question, const OnAnswer& onAnswer);

private:
    static QLabel* makePrompt(const Question& question);
    static QLabel* makeAdvice(const Question& question);
};

} // namespace paceline
