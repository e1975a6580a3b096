;;; emacs.el --- Drives sailfin-mode on the demo capsule -*- lexical-binding: t -*-

(require 'ert)
(require 'sailfin-mode)

(defun sailfin-test-go (text)
  "Put point at the start of the first TEXT."
  (goto-char (point-min))
  (search-forward text)
  (goto-char (match-beginning 0)))

(defun sailfin-test-await-errors (count)
  "Send pending edits, then wait until Flymake shows COUNT errors."
  (eglot--signal-textDocument/didChange)
  (with-timeout (60 (ert-fail (mapcar #'flymake-diagnostic-text (flymake-diagnostics))))
    (while (progn
             (accept-process-output nil 0.05)
             (flymake-start)
             (/= count (seq-count (lambda (it) (eq (flymake-diagnostic-type it) 'eglot-error))
                                  (flymake-diagnostics)))))))

(ert-deftest sailfin-colours-and-indents ()
  (with-temp-buffer
    (insert-file-contents "main.sfn")
    (sailfin-mode)
    (font-lock-ensure)
    (sailfin-test-go "return")
    (should (eq (face-at-point) 'font-lock-keyword-face))
    (let ((tidy (buffer-string)))
      (indent-rigidly (point-min) (point-max) -99)
      (indent-region (point-min) (point-max))
      (should (equal (buffer-string) tidy)))))

(ert-deftest sailfin-talks-to-sfnd ()
  (find-file "main.sfn")
  (should (eq major-mode 'sailfin-mode))
  (let ((eglot-sync-connect t))
    (apply #'eglot (eglot--guess-contact)))
  (sailfin-test-await-errors 2)

  (sailfin-test-go "string")
  (replace-match "*u8")
  (sailfin-test-go "main()")
  (replace-match "main() ![io]")
  (sailfin-test-await-errors 0)

  ;; The position is past a letter that takes two bytes but one UTF-16 unit.
  (sailfin-test-go "name;")
  (should (equal (plist-get (plist-get (plist-get (elt (jsonrpc-request (eglot-current-server) :textDocument/definition
                                                                        (eglot--TextDocumentPositionParams))
                                                       0)
                                                  :range)
                                       :start)
                            :line)
                 4))

  (sailfin-test-go "line =")
  (let ((hover (jsonrpc-request (eglot-current-server) :textDocument/hover (eglot--TextDocumentPositionParams))))
    (should (string-match-p "rc, owned" (eglot--hover-info (plist-get hover :contents) nil))))

  (sailfin-show-ir)
  (should (string-match-p "define .*greetings" (with-current-buffer "*sailfin-ir*" (buffer-string))))
  (eglot-shutdown (eglot-current-server)))
