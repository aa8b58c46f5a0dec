;; Finds the cells of plain lines of delimited text, 64 bytes at a time. See scanner.ts.
(module
  (import "host" "memory" (memory 1))

  ;; Writes at $out the place of the separator or line feed after each cell, and returns the number
  ;; of lines. It stops before the first line that is not plain: one that has not $width cells, or
  ;; has a byte above 127, a lone carriage return, or a separator or line feed between quotes.
  ;; The text must be followed by a byte above 127.
  (func (export "scan")
    (param $block i32) (param $separator i32) (param $width i32) (param $out i32) (result i32)
    (local $separators v128) (local $text v128) (local $special v128)
    ;; A bit for each byte of the block that needs a look, and for those that are no separator.
    (local $events i64) (local $others i64) (local $bit i64)
    (local $offset i32) (local $at i32) (local $byte i32)
    (local $lines i32) (local $lastCell i32) (local $isQuoted i32)

    (local.set $separators (i8x16.splat (local.get $separator)))
    (local.set $width (i32.shl (local.get $width) (i32.const 2)))
    (local.set $lastCell (i32.sub (i32.add (local.get $out) (local.get $width)) (i32.const 4)))

    (block $stop
      (loop $eachBlock
        (local.set $events (i64.const 0))
        (local.set $others (i64.const 0))
        (local.set $offset (i32.const 64))
        (loop $eachSixteen
          (local.set $offset (i32.sub (local.get $offset) (i32.const 16)))
          (local.set $text (v128.load (i32.add (local.get $block) (local.get $offset))))
          ;; A mask takes the high bit of each byte, which a byte above 127 has by itself.
          (local.set $special
            (v128.or
              (v128.or (local.get $text) (i8x16.eq (local.get $text) (i8x16.splat (i32.const 0x22))))
              (v128.or
                (i8x16.eq (local.get $text) (i8x16.splat (i32.const 0x0a)))
                (i8x16.eq (local.get $text) (i8x16.splat (i32.const 0x0d))))))
          (local.set $others
            (i64.or
              (i64.shl (local.get $others) (i64.const 16))
              (i64.extend_i32_u (i8x16.bitmask (local.get $special)))))
          (local.set $events
            (i64.or
              (i64.shl (local.get $events) (i64.const 16))
              (i64.extend_i32_u (i8x16.bitmask (i8x16.eq (local.get $text) (local.get $separators))))))
          (br_if $eachSixteen (local.get $offset)))
        (local.set $events (i64.or (local.get $events) (local.get $others)))

        (block $blockDone
          (loop $eachEvent
            (br_if $blockDone (i64.eqz (local.get $events)))
            (local.set $bit (i64.ctz (local.get $events)))
            (local.set $events (i64.and (local.get $events) (i64.sub (local.get $events) (i64.const 1))))
            (local.set $at (i32.add (local.get $block) (i32.wrap_i64 (local.get $bit))))

            (if (i32.wrap_i64 (i64.and (i64.shr_u (local.get $others) (local.get $bit)) (i64.const 1)))
              (then
                (local.set $byte (i32.load8_u (local.get $at)))
                (if (i32.eq (local.get $byte) (i32.const 0x22))
                  (then
                    (local.set $isQuoted (i32.eqz (local.get $isQuoted)))
                    (br $eachEvent)))
                (br_if $eachEvent (i32.eq (i32.load16_u (local.get $at)) (i32.const 0x0a0d)))
                (br_if $stop (i32.ne (local.get $byte) (i32.const 0x0a)))
                (br_if $stop (i32.or (local.get $isQuoted) (i32.ne (local.get $out) (local.get $lastCell))))
                (local.set $lines (i32.add (local.get $lines) (i32.const 1)))
                (local.set $lastCell (i32.add (local.get $lastCell) (local.get $width)))))

            (br_if $stop (local.get $isQuoted))
            (i32.store (local.get $out) (local.get $at))
            (local.set $out (i32.add (local.get $out) (i32.const 4)))
            (br $eachEvent)))

        (local.set $block (i32.add (local.get $block) (i32.const 64)))
        (br $eachBlock)))
    (local.get $lines)))
