;;; sailfin-mode.el --- Major mode for Sailfin, served by sfnd -*- lexical-binding: t -*-

;; Version: 0.1.0
;; Package-Requires: ((emacs "28.1") (eglot "1.9"))
;; Keywords: languages

;;; Commentary:

;; Colouring and indentation for .sfn files.  `M-x eglot' starts sfnd, and
;; `sailfin-show-ir' shows the IR of the function at point.

;;; Code:

(require 'eglot)

(defconst sailfin--indent 4
  "Columns per level, as `sfnd fmt' writes them.")

(defvar sailfin-mode-syntax-table
  (let ((table (make-syntax-table)))
    (modify-syntax-entry ?/ ". 124" table)
    (modify-syntax-entry ?* ". 23b" table)
    (modify-syntax-entry ?\n ">" table)
    (dolist (operator (string-to-list "+-%&|^<>=$"))
      (modify-syntax-entry operator "." table))
    table))

(defconst sailfin--font-lock-keywords
  `((,(rx symbol-start "fn" (+ space) (group (+ (any word "_")))) 1 font-lock-function-name-face)
    (,(rx (or (seq "@" (+ (any word "_"))) (seq "![" (* (any word "_., ")) "]"))) . font-lock-preprocessor-face)
    (,(regexp-opt '("after_all" "after_each" "as" "assert" "async" "await" "before_all" "before_each" "break"
                    "catch" "const" "continue" "else" "enum" "export" "extern" "finally" "fn" "for" "if" "import"
                    "in" "is" "let" "loop" "mut" "return" "spawn" "struct" "thread_local" "throw" "try" "while")
                  'symbols)
     . font-lock-keyword-face)
    ;; Real code also uses these words as names.
    (,(rx symbol-start
          (group (or "case" "from" "implements" "interface" "match" "parallel" "routine" "test" "type" "unsafe"
                     "var" "with"))
          (+ space) (any word "_\"({["))
     1 font-lock-keyword-face)
    (,(regexp-opt '("true" "false" "null") 'symbols) . font-lock-constant-face)
    (,(rx symbol-start
          (or "int" "float" "number" "string" "bool" "boolean" "void" "any" "f16" "bf16" "f32" "f64"
              (seq (any "iu") (or "8" "16" "32" "64" "size"))
              (seq (* "_") (any "A-Z") (* (any word "_"))))
          symbol-end)
     . font-lock-type-face)))

(defun sailfin--indentation ()
  "Return the column for the current line, or nil inside a string or comment."
  (save-excursion
    (back-to-indentation)
    (let* ((state (syntax-ppss))
           (braces (seq-count (lambda (open) (eq (char-after open) ?{)) (nth 9 state))))
      (unless (nth 8 state)
        (* sailfin--indent
           (cond ((looking-at-p "}") (max 0 (1- braces)))
                 ((looking-at-p (rx (or "+" "&&" "||"))) (1+ braces))
                 (t braces)))))))

(defun sailfin-indent-line ()
  "Indent the current line."
  (let ((column (sailfin--indentation)))
    (cond ((not column) 'noindent)
          ((<= (current-column) (current-indentation)) (indent-line-to column))
          (t (save-excursion (indent-line-to column))))))

(defun sailfin-show-ir (&optional native)
  "Show the LLVM IR of the function at point; with a prefix argument NATIVE, the native IR."
  (interactive "P")
  (let* ((server (or (eglot-current-server) (user-error "Start sfnd first, with M-x eglot")))
         (ir (jsonrpc-request server :sfnd/ir
                              `(:format ,(if native "native" "llvm") ,@(eglot--TextDocumentPositionParams)))))
    (with-current-buffer (get-buffer-create "*sailfin-ir*")
      (special-mode)
      (let ((inhibit-read-only t))
        (erase-buffer)
        (save-excursion (insert (plist-get ir :text))))
      (setq header-line-format (and (eq (plist-get ir :stale) t) "stale: the source has errors"))
      (display-buffer (current-buffer)))))

;;;###autoload
(define-derived-mode sailfin-mode prog-mode "Sailfin"
  "Major mode for Sailfin source files."
  (setq-local comment-start "// "
              comment-start-skip "\\(?://+\\|/\\*+\\)\\s-*"
              font-lock-defaults '(sailfin--font-lock-keywords)
              indent-line-function #'sailfin-indent-line
              indent-tabs-mode nil
              electric-indent-chars (cons ?} electric-indent-chars)))

;;;###autoload
(add-to-list 'auto-mode-alist '("\\.sfn\\'" . sailfin-mode))

(add-to-list 'eglot-server-programs '(sailfin-mode "sfnd" "lsp"))

(provide 'sailfin-mode)
;;; sailfin-mode.el ends here
