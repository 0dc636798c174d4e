#pragma once

#include "ui/start/templates.h"

#include <QWidget>

class QComboBox;
class QGridLayout;
class QLabel;
class QLineEdit;
class QPushButton;
class QRadioButton;

namespace paceline {

/// The form that creates a run file for the user's own Python code. While the user types, it says which files it will
/// write, or why it can't.
class ProjectForm : public QWidget {
    Q_OBJECT

public:
    /// What the run file is for.
    enum class Kind : uint8_t {
        Skeleton, ///< A new example workload, which the form writes too.
        Workload, ///< A workload that the user has written.
        Script,   ///< A script that was written for torchrun.
    };

    ProjectForm();
    /// Shows the form. `pythonFile` is filled in as the workload file or the script.
    void open(Kind kind, const QString& pythonFile = {});

Q_SIGNALS:
    void created(const QString& runFile);
    void dismissed();

protected:
    void keyPressEvent(QKeyEvent* event) override;

private:
    void addInputs();
    QPushButton* makeBrowseButton(QLineEdit* input);
    void setKind(Kind kind);
    [[nodiscard]] QString explanationText() const;
    /// The input for the user's Python file. A skeleton doesn't use one.
    [[nodiscard]] QLineEdit* pythonFileInput() const;
    [[nodiscard]] bool lacksPythonFile() const;
    [[nodiscard]] QString suggestedName() const;
    void browse(QLineEdit* input);
    void updateFactoryChoices();
    /// Updates the suggested name and folder, and says what would be written.
    void refresh();
    void showStatus(const QString& text, bool isProblem);
    /// Throws a Failure if the inputs aren't valid.
    [[nodiscard]] Draft draft() const;
    void createFiles();

    Kind kind_ = Kind::Skeleton;
    QLabel* title_;
    QLabel* explanation_;
    QRadioButton* useSkeleton_;
    QRadioButton* useOwnWorkload_;
    QGridLayout* inputs_;
    QLineEdit* workloadFile_;
    QComboBox* factory_;
    QLineEdit* scriptFile_;
    QLineEdit* arguments_;
    QLineEdit* name_;
    QLineEdit* folder_;
    QLabel* status_;
    QPushButton* createButton_;
};

} // namespace paceline
