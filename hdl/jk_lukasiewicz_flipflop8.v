// Module jk_lukasiewicz_flipflop8, written by f3hw: "jk-lukasiewicz flipflop, 8 bits"
//
// q takes its next state at each clock while en is high. rst is synchronous, and makes q 0.
// Latency: 1 clocks. Interval between samples: 1.
//
// Inputs
//   j[7:0]  "j": unsigned, 0.0 + 0.00392156862745098 * code, 0 to 1
//   k[7:0]  "k": unsigned, 0.0 + 0.00392156862745098 * code, 0 to 1
//
// Outputs
//   q[7:0]  "q": unsigned, 0.0 + 0.00392156862745098 * code, 0 to 1

/* verilator lint_save */
/* verilator lint_off WIDTHEXPAND */
/* verilator lint_off WIDTHTRUNC */
/* verilator lint_off UNUSEDSIGNAL */
/* verilator lint_off PROCASSINIT */
/* verilator lint_off UNOPTFLAT */
module jk_lukasiewicz_flipflop8(rst, en, j, k, q, clk);
  input rst;
  wire rst;
  input en;
  wire en;
  input [7:0] j;
  wire [7:0] j;
  input [7:0] k;
  wire [7:0] k;
  output [7:0] q;
  reg [7:0] q = 8'h00;
  input clk;
  wire clk;
  wire [8:0] _00_;
  wire [8:0] _01_;
  wire [9:0] _02_;
  wire [8:0] _03_;
  wire [8:0] _04_;
  wire [8:0] _05_;
  wire [9:0] _06_;
  (* keep = 32'd1 *)
  wire [8:0] _add10;
  wire [8:0] _add14;
  (* keep = 32'd1 *)
  wire [8:0] _add16;
  wire [8:0] _add6;
  wire [8:0] _add8;
  wire [7:0] _max13;
  wire [7:0] _max18;
  wire [7:0] _min15;
  wire [7:0] _min7;
  wire [7:0] _min9;
  wire signed [8:0] _subtract11;
  wire signed [8:0] _subtract17;
  (* keep = 32'd1 *)
  wire [7:0] _subtract4;
  (* keep = 32'd1 *)
  wire [7:0] _subtract5;
  always @(posedge clk)
    if (rst) q <= 8'h00;
    else if (en) q <= _max18;
  assign _add6 = j + _subtract4;
  assign { _04_[8], _min7 } = _add6[8] ? 9'h0ff : { 1'h0, _add6[7:0] };
  assign _add8 = j + q;
  assign { _05_[8], _min9 } = _add8[8] ? 9'h0ff : { 1'h0, _add8[7:0] };
  assign _add10 = _min7 + _min9;
  assign { _06_[9], _subtract11 } = _add10 - 8'hff;
  assign { _00_[8], _max13 } = _subtract11[8] ? 9'h000 : { 1'h0, _subtract11[7:0] };
  assign _add14 = _subtract4 + _subtract5;
  assign { _01_[8], _min15 } = _add14[8] ? 9'h0ff : { 1'h0, _add14[7:0] };
  assign _add16 = _max13 + _min15;
  assign { _02_[9], _subtract17 } = _add16 - 8'hff;
  assign { _03_[8], _max18 } = _subtract17[8] ? 9'h000 : { 1'h0, _subtract17[7:0] };
  assign _subtract4 = ~ k;
  assign _subtract5 = ~ q;
  assign _05_[7:0] = _min9;
  assign _06_[8:0] = _subtract11;
  assign _00_[7:0] = _max13;
  assign _01_[7:0] = _min15;
  assign _02_[8:0] = _subtract17;
  assign _03_[7:0] = _max18;
  assign _04_[7:0] = _min7;
endmodule
/* verilator lint_restore */
