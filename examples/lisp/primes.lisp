(define range (lambda (from to) (if (< from to) (cons from (range (+ from 1) to)) '())))
(define without (lambda (p list)
  (if list
      (if (= (mod (car list) p) 0) (without p (cdr list)) (cons (car list) (without p (cdr list))))
      '())))
(define sieve (lambda (list) (if list (cons (car list) (sieve (without (car list) (cdr list)))) '())))
(define length (lambda (list n) (if list (length (cdr list) (+ n 1)) n)))

(print (sieve (range 2 30)))
(print (length (sieve (range 2 1000)) 0))
