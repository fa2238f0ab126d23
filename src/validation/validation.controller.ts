import { Body, Controller, Post } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import { z } from 'zod';
import { Clock } from '../platform/clock.js';
import { idField } from '../platform/http/fields.js';
import { Answers, Public } from '../platform/http/route.js';
import { Metrics } from '../platform/metrics.js';
import { KeyLookup } from './key-lookup.js';
import { verdict, type Verdict, verdictView } from './verdict.js';

const keyRequest = z.object({
  key: z.string().min(1).max(500).describe('As the buyer typed or pasted it.'),
  productId: idField,
});

@ApiTags('App')
@Public()
@Controller('v1/licenses')
export class ValidationController {
  constructor(
    private readonly lookup: KeyLookup,
    private readonly metrics: Metrics,
    private readonly clock: Clock,
  ) {}

  @Post('validate')
  @Answers(200, 'Say whether a key is valid. A refusal is a 200 too', verdictView)
  async validate(
    @Body({ schema: keyRequest }) { key, productId }: z.output<typeof keyRequest>,
  ): Promise<Verdict> {
    const answer = verdict(key, await this.lookup.find(key, productId), this.clock.now().getTime());
    this.metrics.verdicts.inc({ code: answer.code });
    return answer;
  }
}
