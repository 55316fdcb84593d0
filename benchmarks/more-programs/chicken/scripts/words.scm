;; Searches a text with regular expressions, then sorts and counts its words.
(define words (chicken.string#string-split text))

(define (tally sorted)
  (let loop ((rest sorted) (counts '()))
    (cond ((null? rest) counts)
          ((and (pair? counts) (string=? (caar counts) (car rest)))
           (set-cdr! (car counts) (+ (cdar counts) 1))
           (loop (cdr rest) counts))
          (else (loop (cdr rest) (cons (cons (car rest) 1) counts))))))

(define (survey)
  (let* ((word (list-ref words (pick 200)))
         (pattern (chicken.format#sprintf "~a[a-z]* (st|tr|[b-g])[aeiou]+" (substring word 0 2)))
         (counts (tally (chicken.sort#sort words string<?))))
    (list (length (chicken.irregex#irregex-extract pattern text))
          (string-length (chicken.irregex#irregex-replace/all word text "-"))
          (list-ref (chicken.sort#sort counts (lambda (a b) (> (cdr a) (cdr b)))) (pick 50)))))

(do ((i 0 (+ i 1)) (results '() (cons (survey) results)))
    ((= i size) results))
