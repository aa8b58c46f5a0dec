;; Reads a column's plain numbers, such as `12`, `-1.5` or `7.25e+01`. With 15 digits or fewer and a
;; power of ten up to 22, one multiplication or division rounds exactly. See scanner.ts.
(module
  (import "host" "memory" (memory 1))
  ;; Where the doubles 10^0 to 10^22 are.
  (import "host" "powers" (global $powers i32))
  ;; The shapes of core/table/numbers.ts. $text is that of any cell which is left to the host.
  (import "shape" "Text" (global $text i32))
  (import "shape" "Neutral" (global $neutral i32))
  (import "shape" "Point" (global $point i32))
  (import "shape" "MaybePoint" (global $maybePoint i32))

  ;; $cell and $stride are as in codes.wat. Writes a double at $values and a byte at $shapes for each line.
  (func (export "readNumbers")
    (param $cell i32) (param $stride i32) (param $lines i32) (param $values i32) (param $shapes i32)
    (local $start i32) (local $first i32) (local $at i32) (local $end i32) (local $mark i32)
    (local $digit i32) (local $word i64) (local $run i64) (local $decimals i32) (local $power i32)
    (local $sign i32) (local $shape i32) (local $size f64)

    (loop $eachLine
      (if (i32.eqz (local.get $lines)) (then (return)))
      (local.set $start (i32.add (i32.load (local.get $cell)) (i32.const 1)))
      (local.set $end (i32.load offset=4 (local.get $cell)))
      (local.set $first (i32.add (local.get $start) (i32.eq (i32.load8_u (local.get $start)) (i32.const 0x2d))))
      (local.set $at (local.get $first))
      (local.set $size (f64.const 0))
      (local.set $mark (i32.const 0))
      (local.set $shape (global.get $text))

      (block $done
        ;; Up to eight digits at a time. $mark is the place after the point.
        (loop $eachRun
          (local.set $word (i64.xor (i64.load (local.get $at)) (i64.const 0x3030303030303030)))
          ;; Adding 0x76 sets the high bit of a byte above 9.
          (local.set $run
            (i64.shr_u
              (i64.ctz (i64.and (i64.add (local.get $word) (i64.const 0x7676767676767676)) (i64.const 0x8080808080808080)))
              (i64.const 3)))
          (if (i64.ne (local.get $run) (i64.const 0))
            (then
              ;; The shift drops what follows the digits. Then neighbours join: in twos, fours and eights.
              (local.set $word (i64.shl (local.get $word) (i64.sub (i64.const 64) (i64.shl (local.get $run) (i64.const 3)))))
              (local.set $word
                (i64.and (i64.shr_u (i64.mul (local.get $word) (i64.const 0xa01)) (i64.const 8)) (i64.const 0x00ff00ff00ff00ff)))
              (local.set $word
                (i64.and (i64.shr_u (i64.mul (local.get $word) (i64.const 0x640001)) (i64.const 16)) (i64.const 0x0000ffff0000ffff)))
              (local.set $word (i64.shr_u (i64.mul (local.get $word) (i64.const 0x271000000001)) (i64.const 32)))
              (local.set $size
                (f64.add
                  (f64.mul (local.get $size) (f64.load (i32.add (global.get $powers) (i32.shl (i32.wrap_i64 (local.get $run)) (i32.const 3)))))
                  (f64.convert_i64_s (local.get $word))))
              (local.set $at (i32.add (local.get $at) (i32.wrap_i64 (local.get $run))))
              (br_if $eachRun (i64.eq (local.get $run) (i64.const 8)))))
          (if (i32.and (i32.eq (i32.load8_u (local.get $at)) (i32.const 0x2e)) (i32.eqz (local.get $mark)))
            (then
              (local.set $at (i32.add (local.get $at) (i32.const 1)))
              (local.set $mark (local.get $at))
              (br $eachRun))))
        (br_if $done (i32.gt_u (i32.sub (i32.load8_u (local.get $first)) (i32.const 0x30)) (i32.const 9)))
        (br_if $done
          (i32.gt_u (i32.sub (local.get $at) (local.get $first)) (select (i32.const 16) (i32.const 15) (local.get $mark))))
        (local.set $decimals (select (i32.sub (local.get $at) (local.get $mark)) (i32.const 0) (local.get $mark)))
        (local.set $power (i32.sub (i32.const 0) (local.get $decimals)))
        (local.set $end
          (i32.sub (local.get $end) (i32.eq (i32.load8_u (i32.sub (local.get $end) (i32.const 1))) (i32.const 0x0d))))

        ;; An exponent, as C writes it: `e+01`.
        (if (i32.ne (local.get $at) (local.get $end))
          (then
            (br_if $done (i32.ne (i32.add (local.get $at) (i32.const 4)) (local.get $end)))
            (br_if $done (i32.ne (i32.or (i32.load8_u (local.get $at)) (i32.const 0x20)) (i32.const 0x65)))
            ;; The comma lies between the plus and the minus.
            (local.set $sign (i32.sub (i32.const 0x2c) (i32.load8_u offset=1 (local.get $at))))
            (br_if $done (i32.ne (i32.mul (local.get $sign) (local.get $sign)) (i32.const 1)))
            (local.set $digit (i32.sub (i32.load8_u offset=2 (local.get $at)) (i32.const 0x30)))
            (br_if $done (i32.gt_u (local.get $digit) (i32.const 9)))
            (local.set $power (i32.add (local.get $power) (i32.mul (local.get $sign) (i32.mul (local.get $digit) (i32.const 10)))))
            (local.set $digit (i32.sub (i32.load8_u offset=3 (local.get $at)) (i32.const 0x30)))
            (br_if $done (i32.gt_u (local.get $digit) (i32.const 9)))
            (local.set $power (i32.add (local.get $power) (i32.mul (local.get $sign) (local.get $digit))))
            (br_if $done (i32.gt_u (i32.add (local.get $power) (i32.const 22)) (i32.const 44)))))

        (local.set $size
          (if (result f64) (i32.lt_s (local.get $power) (i32.const 0))
            (then (f64.div (local.get $size) (f64.load (i32.sub (global.get $powers) (i32.shl (local.get $power) (i32.const 3))))))
            (else (f64.mul (local.get $size) (f64.load (i32.add (global.get $powers) (i32.shl (local.get $power) (i32.const 3))))))))
        (f64.store (local.get $values)
          (select (local.get $size) (f64.neg (local.get $size)) (i32.eq (local.get $first) (local.get $start))))

        (local.set $shape (select (global.get $point) (global.get $neutral) (local.get $mark)))
        ;; The point of `1.234` may set off thousands.
        (br_if $done (i32.or (i32.ne (local.get $decimals) (i32.const 3)) (i32.ne (local.get $at) (local.get $end))))
        (br_if $done (i32.gt_u (i32.sub (local.get $mark) (local.get $first)) (i32.const 4)))
        (br_if $done (i32.eq (i32.load8_u (local.get $first)) (i32.const 0x30)))
        (local.set $shape (global.get $maybePoint)))

      (i32.store8 (local.get $shapes) (local.get $shape))
      (local.set $cell (i32.add (local.get $cell) (local.get $stride)))
      (local.set $values (i32.add (local.get $values) (i32.const 8)))
      (local.set $shapes (i32.add (local.get $shapes) (i32.const 1)))
      (local.set $lines (i32.sub (local.get $lines) (i32.const 1)))
      (br $eachLine))))
